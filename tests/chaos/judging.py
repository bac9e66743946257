"""What must hold of a round, by the app's log and the audit log. Each check yields what is wrong."""

import collections
from datetime import datetime

DEADLINE_S = 55
STOP_S = 0.02
SLACK_S = 0.002  # the audit log's times are cut to milliseconds
PAIRS = {"key_down": "key_up", "press": "release"}


def _token(event):
    if event["event"] == "press":
        return tuple(int(each) for each in event["value"])
    if event["event"] == "key_down" and event["name"].startswith("U+"):
        return chr(int(event["name"][2:], 16))
    return None


def still_down(events):
    """Also what went down a second time without having come up."""
    down, twice = set(), []
    for event in events:
        if event["event"] in PAIRS:
            twice += [event["name"]] * (event["name"] in down)
            down.add(event["name"])
        elif event["event"] in PAIRS.values():
            down.discard(event["name"])
    return [*down, *twice]


def input_arrives_as_reported(calls, events, corner, unwatched):
    """`corner` is the window's on the screen. In the spans of `unwatched`, the app was dying or starting."""
    seen = collections.Counter(filter(None, map(_token, events)))
    for call in calls:
        for token in call.tokens:
            count = seen[token if isinstance(token, str) else (token[0] - corner[0], token[1] - corner[1])]
            reply = call.reply or {"may_have_sent": True}
            watched = not any(call.began < end and start < call.ended for start, end in unwatched)
            if count > 1:
                yield f"{token} arrived {count} times: {call}"
            elif count and "error" in reply and not reply.get("may_have_sent"):
                yield f"{token} arrived though the call was refused: {call}"
            elif not count and reply.get("observed") == "sent" and watched:
                yield f"{token} was reported as sent and never arrived: {call}"


def nothing_goes_out_after_a_stop(events, stops):
    for event in events:
        if event["event"] in PAIRS and any(start + STOP_S < event["sent"] < end for start, end in stops):
            yield f"input went out under a stop: {event}"


def answers_are_timely_and_audited(calls, lines, outages):
    logged = collections.defaultdict(list)
    for line in lines:
        logged[line["client"], line["tool"]].append(datetime.fromisoformat(line["time"]).timestamp())
    for call in calls:
        if call.ended - call.began > DEADLINE_S:
            yield f"a call outlived its deadline: {call}"
        if call.reply is None or call.reply.get("error") == "supervisor_lost":
            continue
        if call.reply.get("error") == "upstream_error" and "Error: " in call.reply["detail"]:
            yield f"a tool crashed: {call}"
        excused = any(call.began < end and start < call.ended for start, end in outages)
        if not excused and not any(
            call.began - SLACK_S <= at for at in logged[call.client, call.tool] if at <= call.ended
        ):
            yield f"an answered call has no audit line: {call}"
