"""The JavaScript verifier against the vectors that Python's is tested with."""

from support.tamperings import VECTORS

AUDIT = """async (kept) => {
    const { audit } = await import("/verifier/audit.js");
    const { Unreadable } = await import("/verifier/basics.js");
    async function get(path) {
        const [status, body] = await served(path);
        if (status >= 500) throw new Unreadable("down");
        return status === 200 ? body : null;
    }
    const { verdict, kind, seq, message, onlyAgainstKept } = await audit(get, kept, () => {});
    const reasons = /^down$|no seq$|no list of|not an Ed25519|not a signed note/;
    if (verdict === "unread" && !reasons.test(message)) return message;
    return verdict === "broken" ? [kind, seq, message, onlyAgainstKept] : verdict;
}"""


def test_a_new_and_a_returning_reader_are_told(modules):
    staged, said, expected = [], {}, {}
    modules.expose_function("served", lambda path: list(staged[-1].reply(path)))
    for vector in VECTORS:
        ledger, kept = vector.stage()
        staged.append(ledger)
        said[vector.name] = [modules.evaluate(AUDIT, trust) for trust in (None, kept)]
        expected[vector.name] = [vector.expected(is_returning) for is_returning in (False, True)]
    assert said == expected
