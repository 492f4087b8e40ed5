import pytest

from bot.text import places
from bot.text.details import NONE, Changes, detail
from bot.text.reading import read

OVER, IN_FORCE, ALERT = range(3)

DEAD = {
    "Death toll rises to 14": 14,
    "Landslide kills 11 in Oakdale": 11,
    "3 people are confirmed dead": 3,
    "Death toll now stands at 12": 12,
    "Officials revise the toll down to 3": 3,
    "Correction: 3 dead, not 12": 3,
    "Not 12 dead but 3 dead, says the coroner": 3,
    "The number of dead rises to 9": 9,
    "Toll rises from 12 to 14": 14,
    "Death toll after the Oakdale flood passes 1,000": 1000,
    "Toll rose to six after the bodies of two campers were found": 6,
    "2 more bodies found, death toll now 19": 19,
    "Twenty-five people die in ferry fire": 25,
    "Two hundred dead in Oakdale": 200,
    "60+ dead in Oakdale": 60,
    "1.200 muertos en Villaroble": 1200,
    "Magnitude 6.1 quake killed 5": 5,
    "4 killed 60 injured in derailment": 4,
    "Police confirm that 7 were killed": 7,
    "40 people are missing and 17 are dead": 17,
}
OTHER_COUNTS = {
    "12 people still missing in Oakdale": ("missing", 12),
    "Number of missing rises to 60": ("missing", 60),
    "Blast injures at least 30": ("injured", 30),
    "Injury toll climbs to 80": ("injured", 80),
    "1.5 million evacuated": ("evacuated", 1_500_000),
    "The fire is now 83K acres": ("acres", 83_000),
    "There were 148 people on board": ("aboard", 148),
    "Police are hunting two gunmen": ("gunmen", 2),
}
# Each group has one subject, and no two groups share one.
STATES = [
    {
        "Evacuation order issued for Oakdale": IN_FORCE,
        "Oakdale is under an evacuation order": IN_FORCE,
        "MANDATORY EVACUATION FOR THE TOWN OF OAKDALE": IN_FORCE,
        "Evacuation Order Issued For Oakdale As Fire Nears": IN_FORCE,
        "Oakdale residents ordered to evacuate": IN_FORCE,
        "#Oakdale, Ont., is under a mandatory evacuation order #ElmFire": IN_FORCE,
        "Evacuation order issued for Oakdale and everyone should leave by Highway 5": IN_FORCE,
        "Evacuation order for Oakdale remains in place as the order for Elmford is lifted": IN_FORCE,
        "Oakdale evacuation alert upgraded to an order": IN_FORCE,
        "The evacuation notice for Oakdale has been upgraded from an alert to an order": IN_FORCE,
        "Oakdale has been upgraded from an evacuation alert to an order": IN_FORCE,
        "Evacuation order for Oakdale downgraded to an alert": ALERT,
        "Evacuation order downgraded to an alert for Oakdale": ALERT,
        "Evacuation warning for Oakdale": ALERT,
        "Oakdale is on an 8 hour evacuation alert. This is not an evacuation order.": ALERT,
        "The evacuation order for Oakdale has been lifted": OVER,
        "The evacuation order issued for Oakdale has been lifted": OVER,
        "The evacuation order for Oakdale, Ontario, has been lifted": OVER,
        "Oakdale evacuation order lifted": OVER,
        "LIFTED: evacuation order for Oakdale": OVER,
        "Evacuation order for Oakdale - LIFTED": OVER,
        "County lifts evacuation order for Oakdale": OVER,
        "Oakdale is no longer under an evacuation order": OVER,
    },
    {"Evacuation order for North Oakdale": IN_FORCE, "Evacuation order lifted for northern Oakdale": OVER},
    {"Evacuation order for South Oakdale": IN_FORCE},
    {"Evacuation order for residents south of Oakdale": IN_FORCE},
    {"Evacuation order for New Oakdale": IN_FORCE},
    {"Evacuation order for Zone 3": IN_FORCE, "Zone 3 evacuation order lifted": OVER},
    {"Evacuation order for Zone 4": IN_FORCE},
    {"Evacuation order for Zone A": IN_FORCE},
    {"Evacuation order for Zone B": IN_FORCE},
    {"Evacuation order for Old Town": IN_FORCE, "Evacuation order lifted for #OldTown": OVER},
    {
        "Mill Street bridge is closed": IN_FORCE,
        "Police have closed Mill Street bridge": IN_FORCE,
        "Mill St. Bridge closed again": IN_FORCE,
        "Police have reopened the Mill Street Bridge": OVER,
        "Mill Street bridge is open again": OVER,
    },
    {"Mill Street is closed": IN_FORCE},
    {"Main Street closed in Oakdale": IN_FORCE, "Main Street in Oakdale has reopened": OVER},
    {"Main Street closed in Elmford": IN_FORCE},
    {
        "Hwy12 CLOSED at jct Hwy88, north of Oakdale": IN_FORCE,
        "Fire forces the closure of Hwy. 12": IN_FORCE,
        "Highway 12 is closed and Highway 14 is open": IN_FORCE,
        "Highway 12 from 5km south to 9km south of Oakdale - highway now REOPENED": OVER,
        "Highway 12 closure lifted": OVER,
    },
    {"I-12 closed in both directions": IN_FORCE, "Interstate 12 reopens": OVER},
    {"Oakdale International Airport shut": IN_FORCE, "Oakdale airport re-opened": OVER},
    {"Hilltop School is closed today": IN_FORCE},
    {"Hilltop School is on lockdown": IN_FORCE, "The lockdown at Hilltop School has been lifted": OVER},
    {"Oakdale is in lockdown": IN_FORCE},
    {"The University of Oakdale is no longer in lockdown": OVER},
    {"Oakdale is under a boil water advisory": IN_FORCE, "Boil-water notice lifted for Oakdale": OVER},
    {"Power is out in Oakdale": IN_FORCE, "Oakdale is without power": IN_FORCE, "Power restored to Oakdale": OVER},
    {"Tornado warning for Oakdale until 9 PM": IN_FORCE, "Tornado warning cancelled for Oakdale": OVER},
    {"Flood warning for Oakdale": IN_FORCE},
]
NOTHING = """
Mill Street bridge will reopen tomorrow
Mill Street bridge is not closed
Mill Street bridge is expected to be closed
Is Mill Street bridge closed?
If Highway 12 is closed, use the ferry
Highway 12, closed since Monday, has reopened
The ramp to Highway 12 is closed
Highway 12 northbound closed
The bakery on Mill Street is closed
Hilltop School is open as a shelter
Oakdale road closures are on our map
There is no evacuation order for Oakdale
Oakdale is not under an evacuation order
The evacuation order for Oakdale has not been lifted
The evacuation order for Oakdale will be lifted on Monday
An evacuation order for Oakdale is possible tonight
Evacuation order lifted for parts of Oakdale
Evacuation order reduced for Oakdale
Sheriff Marlowe: evacuation order lifted
Huge evacuation order coming, they say
Death toll could rise to 50
Death toll expected to rise
Toll road closed at 5
Between 5 and 15 people killed
Are 17 people dead?
Hunt for the men who killed 12
The 2011 flood killed livestock
A fire here killed 40 in 1998
2 more dead in Oakdale
The 3 year old died in hospital
Zone 3 evacuated
The suspect has not been identified as Tobias Wrenfield
""".strip().splitlines()


@pytest.mark.parametrize(("text", "value"), DEAD.items())
def test_death_tolls_are_rivals_however_worded(text, value):
    assert detail(text) == (Changes.UPWARD, detail("2 dead").subject, value)


@pytest.mark.parametrize(("text", "expected"), OTHER_COUNTS.items())
def test_other_counts(text, expected):
    assert (detail(text).subject.strip(), detail(text).value) == expected


def test_a_count_of_one_group_is_no_rival_of_the_total():
    assert detail("2 firefighters dead").subject != detail("12 dead").subject
    assert detail("2 cops killed").subject == detail("Sniper kills 3 police officers").subject


def test_a_suspect_is_known_by_surname():
    first = detail("Suspect identified as Tobias Wrenfield")
    assert first.changes == Changes.BY_MISTAKE
    assert first == detail("Gunman named as 31-year-old Tobias J. Wrenfield")
    assert first.value != detail("Suspect identified as Tobias Marlowe").value


@pytest.mark.parametrize(
    ("first", "text", "value"), [(next(iter(group)), *case) for group in STATES for case in group.items()]
)
def test_notices_about_one_thing_in_one_place_share_a_subject(first, text, value):
    assert detail(text) == (Changes.FREELY, detail(first).subject, value)


def test_other_things_and_places_have_other_subjects():
    assert len({detail(next(iter(group))).subject for group in STATES}) == len(STATES)


@pytest.mark.parametrize("text", NOTHING)
def test_forecasts_negations_parts_and_background_are_no_detail(text):
    assert detail(text) == NONE


def test_the_cues_let_every_detail_through():
    texts = [*DEAD, *OTHER_COUNTS, *(text for group in STATES for text in group)]
    rows, _ = read(texts, "lexicon")
    assert [text for text, row in zip(texts, rows, strict=True) if not row["changes"]] == []


@pytest.mark.parametrize(
    ("text", "notice", "word"),
    [
        ("Fire near Trout Lake tonight", False, "trout"),
        ("Roads flooded in Alder County", False, "alder"),
        ("Three Dead In Oakdale After Blast", False, "oakdale"),
        ("Alert for the hamlet of Elmford", True, "elmford"),
        ("Praying for Elmford", False, ""),
        ("Homes lost in #ElmFire", False, ""),
    ],
)
def test_the_word_that_stands_for_a_place(text, notice, word):
    assert places.telling_word(text, notice=notice) == word
