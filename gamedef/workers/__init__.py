"""Worker processes. `process` starts and ends one; the lab and the web server each decide what theirs do next."""
