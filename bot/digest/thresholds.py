"""When a claim is news. They stand apart so that `explain` can cite them without loading the analysis."""

from bot.times import DAY

ITEMS, SUMMARY_ITEMS = 4, 10  # in a digest, and in the one digest of a whole archive
LEADING = 30  # only so many of the window's claims can be news
FIRM, BEYOND_DOUBT = 0.58, 0.72  # credibility
DOUBTED = 0.08  # log-odds lost to replies that challenge a claim
PLAIN = 0.85  # how surely the post must be a report
WIDELY_NEWSWORTHY, NEWSWORTHY, GRAVE = 0.95, 1.1, 1.55  # its chances of telling of harm and of an emergency, added up
SCRAP, REPEAT_OF_SCRAP = 3, 0.25  # with fewer witnesses, a claim is a repeat from this cosine
WAIT_DIGESTS, FRESH_DIGESTS = 2, 5
OLD_S = DAY  # a story that is older than this and the window is no longer news
ENOUGH = 2  # witnesses, for what was told to stand when the others are deleted
REMEMBERED, REMEMBERED_S = 1000, 3 * DAY  # a thread is followed while it is among so many items, or so recent
LATE_UPDATE_S = DAY
