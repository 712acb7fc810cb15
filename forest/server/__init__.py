"""The HTTP server: the Flask app, request scheduling, and the production WSGI servers."""
