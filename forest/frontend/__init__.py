"""The page's HTML, assets and content security policy, shared by the server and the static export."""
