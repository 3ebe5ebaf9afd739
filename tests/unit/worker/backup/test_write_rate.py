"""R2 takes one write a second to a key, and so does the memory bucket."""

from support.network import OWNER


def test_a_backup_waits_between_its_writes_and_none_is_refused(memory):
    memory.deploy()
    memory.http.post("/admin/backups", json={}, headers=OWNER).raise_for_status()
    memory.pass_time(2)
    listed = memory.owner("GET", "/admin/backups")
    assert len(listed["backups"]) == 1 and not listed["running"] and "failure" not in listed
    assert memory.ports.blobs.waited >= 2 and memory.ports.blobs.refused == []


def test_a_key_that_another_isolate_just_wrote_is_tried_again(memory):
    blobs = memory.ports.blobs
    blobs.written_at["tile"] = blobs.now()
    memory.wait_for(blobs.put("tile", "whole"))
    assert (blobs.refused, blobs.waited, blobs.kept["tile"]) == (["tile"], 1, "whole")
