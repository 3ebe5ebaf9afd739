def test_the_time_is_the_servers_and_is_never_cached(memory):
    first = memory.http.get("/api/time")
    assert (first.json()["now"], first.headers["cache-control"]) == (memory.clock.ms, "no-store")
    memory.pass_time(1.5)
    assert memory.http.get("/api/time").json()["now"] == first.json()["now"] + 1500
