"""The playground as a static site, which runs our Python in the visitor's browser under Pyodide."""
