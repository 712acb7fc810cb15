"""The JSON API, independent of any transport: the server and the static export both call its dispatcher."""
