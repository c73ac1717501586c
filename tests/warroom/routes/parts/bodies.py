"""What to send to the routes that read a request before they ask who sent it."""

REASON = {"reason": "Because"}
CLAIM = {"claim": {"units": []}}
BODIES = {
    "forces:method": {"method": "drawn"},
    "api:battles:commands": {"key": "k", "decision": "d", "side": "blue", "order": {}},
    "api:battles:retract": {"key": "k", "decision": "d", "question": "q"},
    "api:club_night:plans": {"starts_at": "2099-01-01T19:00:00Z"},
    "paper:report": {"action": "confirm", "version": 1},
    "api:paper:report": CLAIM,
    "api:paper:preview": CLAIM,
    "api:paper:seen": {"seen": []},
    "api:paper:call": {"call_sign": "Nobody"},
    "api:paper:draft": {"entries": {}, "after": 0},
    "api:paper:confirm": {"version": 1},
    "api:paper:dispute": {"version": 1, "note": "Because"},
    "api:paper:settle": {"version": 1, "after": 1},
    "api:referee:overrule": {"move": "1", **REASON},
    "api:referee:rulings": {"subject": "u1", "values": {}, "key": "k", **REASON},
    "api:leagues:results": {"lines": [{"outcome": "win"}, {"outcome": "loss"}]},
    "api:leagues:call_off": REASON,
    "leagues:dispute": REASON,
    "api:leagues:dispute": REASON,
    "games:open": {"way": "online"},
    "api:games:battle": {"way": "online"},
    "api:games:call_off": REASON,
}
