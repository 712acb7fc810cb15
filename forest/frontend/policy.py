"""The page's content security policy."""


def make_security_policy(hosts: str, script_extras: str = "") -> str:
    """`hosts` stands beside 'self', which in a sandboxed frame WebKit matches against the opaque origin.

    Any site may frame the page, so there is no frame-ancestors. Plotly needs inline styles.
    """
    own = f"'self' {hosts}".strip()
    return (
        f"default-src 'none'; script-src {own}{script_extras}; connect-src {own}; style-src {own} 'unsafe-inline'; "
        f"img-src {own} data: blob:; frame-src {own}; base-uri 'none'; form-action 'none'"
    )
