"""One decision tree as an SVG diagram or as text. The page, its downloads and `plot_tree` all show these."""
