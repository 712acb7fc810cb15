"""One module per endpoint, named after its path. Each has `handle_request(context)`, which returns a struct."""
