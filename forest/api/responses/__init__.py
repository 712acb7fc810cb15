"""The response types. static/api/types.d.ts is generated from them. Rows, columns and trees count from 1."""
