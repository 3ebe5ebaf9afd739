"""Small git repositories."""

import io
import os
import subprocess

from PIL import Image

ADA = ("Ada Heron", "ada@heron.example")


def git(folder, *words, day="2021-03-04", author=ADA):
    said = {"NAME": author[0], "EMAIL": author[1], "DATE": f"{day}T23:30:00-0800"}
    env = {f"GIT_{who}_{key}": said[key] for who in ("AUTHOR", "COMMITTER") for key in said}
    env |= {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *map(str, words)], cwd=folder, env=env, check=True, capture_output=True)


def picture(colour="teal"):
    data = io.BytesIO()
    Image.new("RGB", (4, 3), colour).save(data, "PNG")
    return data.getvalue()


def repository(folder, files, remote=None, **how):
    """Commits the files, to a repository that it makes if there is none."""
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", str(folder), **how)
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder
