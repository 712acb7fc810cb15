"""Sharing on the local network: this machine's addresses, and a QR code for its URL."""

from ipaddress import IPv4Address

import ifaddr
import segno

from forest.errors import InputError
from forest.frontend.config import LanShare

# Adapters that lead to containers, virtual machines or a VPN.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v", "tun", "utun", "wg")
_BLACK, _WHITE, _RESET = "\033[40m", "\033[107m", "\033[0m"


def list_lan_addresses(bound_host: str) -> list[str]:
    """The addresses at which others may reach a server, the likeliest first. No packet is sent to find them."""
    if bound_host in ("localhost", "::1") or bound_host.startswith("127."):
        raise InputError(f"Nobody else can reach {bound_host}. With --share, leave --host out.")
    if bound_host == "::":
        raise InputError("--share needs one IPv6 address, not all of them. Name it with --host, or leave --host out.")
    if bound_host != "0.0.0.0":
        return [bound_host]
    candidates = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), IPv4Address(address.ip))
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if address.is_IPv4
    ]
    candidates.sort(key=lambda candidate: (candidate[1].is_link_local, candidate[0]))
    addresses = [str(address) for _, address in candidates if not address.is_loopback]
    if not addresses:
        raise InputError("This machine is on no network. Join the room's network, then try --share again.")
    return addresses


def make_lan_share(url: str) -> LanShare:
    return LanShare(url, segno.make_qr(url).svg_data_uri(light="white", omitsize=True))


def format_invitation(url: str, other_addresses: list[str]) -> str:
    # Black and white are explicit, since a QR code in a terminal's own colors may be inverted.
    rows = segno.make_qr(url).matrix_iter(border=2)
    lines = ["".join(f"{_BLACK if is_dark else _WHITE}  " for is_dark in row) + _RESET for row in rows]
    lines.append(f"Anyone on this network can open {url}")
    if other_addresses:
        others = ", ".join(other_addresses)
        lines.append(f"If the room cannot, start again with --host and another of its addresses: {others}")
    return "\n".join(lines)
