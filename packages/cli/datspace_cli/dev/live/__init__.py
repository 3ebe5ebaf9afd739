"""Shows an edit under `datspace dev` without restarting wrangler. None of it is in a deploy.

    browser ─► proxy ─► wrangler ─► in_worker ─► the web Worker's assets, as they were at the start
                                       └──────► overlay ◄── builder ◄── edits

Each good build is an edition, and has a number.
"""
