"""The server behind `gamedef serve`.

Its own process holds only plain data: `GameSnapshot`s, tokens and files. Whatever runs a definition (`jobs`, `scene`,
`previews`) does so in a worker process, which can be killed if it takes too long.
"""
