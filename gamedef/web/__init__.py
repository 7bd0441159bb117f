"""The table in a browser.

The server's own process holds only plain data: `Sheet`s, tokens and files. Whatever runs a definition (`dealer`,
`scene`, `previews`) is a job for a worker process, which can be stopped if it takes too long.
"""
