"""Arrays to PNG, SVG and labels. Functions here take plain arguments, never a request."""
