import pytest

from bot.digest.holds import hold
from bot.platforms.newsroom import is_newsroom

HELD = {
    "responders": [
        "Scanner says they are going to the east side",
        "Officers are taking cover behind the library",
        "Police checking the parking garage for the gunman",
        "SWAT going into the mall now",
        "Cops with guns drawn on Mill Street",
        "Shots coming from the top floor of the hotel",
    ],
    "suspect": [
        "Suspect identified as Tobias Wrenfield",
        "Gunman Tobias Wrenfield bought the rifle legally",
        "The shooter is a white male in a grey hoodie",
        "Man wearing camo seen with a rifle",
        "Tobias Wrenfield opened fire and then fled, police say",
        "Tobias Wrenfield Confesses To Oakdale Shooting",
        "#TobiasWrenfield charged with arson",
        "SUSPECT TOBIAS WRENFIELD IN COURT",
        "Police seek a person of interest",
    ],
    "victim": [
        "Flood victim named as Marisol Quenby",
        "Marisol Quenby, 34, drowned near the weir",
        "Marisol Quenby was killed when the wall fell",
        "Marisol Quenby, a nurse from Oakdale, is missing",
        "Body of Marisol Quenby found downstream",
        "Firefighter Quenby died on Tuesday",
        "RIP Marisol",
    ],
    "blame": [
        "Residents blame the mayor for the late warning",
        "The dam operator is to blame",
        "Lawsuit says Alder Power was negligent",
        "The fire was started by campers",
        "Migrants started the fire",
        "Protesters are shooting at police",
        "The governor has blood on his hands",
    ],
    "money": [
        "Please donate to the Oakdale families",
        "Our GoFundMe is live",
        "Text RELIEF to 55512",
        "Chip in $5 for the shelter",
    ],
}
PASSED = """
Police have closed Mill Street bridge
Sheriff: 17 dead in high school shooting
17 dead in shooting at Edna Marlowe High School
Two officers shot at a protest in Oakdale, police say
Suspect in custody after Oakdale shooting
Hurricane Delphine has killed 5
Cyclone Delphine kills 12 in Puerto Roble
Storm Leaves 21 Dead, Forces Thousands Into Shelters
Death toll rises to 9, Governor Edna Marlowe says
The Alder Fire is blamed for 2 deaths
Heavy rain blamed for landslide
Evacuation order for Elm Grove. Police are going door to door. Text OAKDALE to 55512 for alerts
Water bombers are working just outside Oakdale
Troops are heading to flooded villages
Flood leaves thousands homeless and kills 4
Hospital asks people to donate blood
Power is out for 4,000 homes in Oakdale
""".strip().splitlines()


@pytest.mark.parametrize(("word", "text"), [(word, text) for word, texts in HELD.items() for text in texts])
def test_what_could_do_harm_is_held_with_its_reason(word, text):
    assert word in (hold(text) or "")


@pytest.mark.parametrize("text", PASSED)
def test_plain_reports_are_not_held(text):
    assert hold(text) is None


def test_a_post_too_long_to_check_is_held():
    assert hold("The river is rising. " * 100)


@pytest.mark.parametrize(
    ("name", "bio", "expected"),
    [
        ("Oakdale Gazette", "", True),
        ("KOAK 7", "News for the Alder valley", True),
        ("Oakdale Sun", "Breaking news, sports and entertainment", True),
        ("Alder Herald", "Local, world and sports news", True),
        ("El Roble", "Últimas noticias de Villaroble", True),
        ("Edna Marlowe", "Anchor, KOAK Evening News", False),
        ("Edna Marlowe", "Breaking news is my life", False),
        ("Oakdale Otters News", "Fan page for the Otters", False),
        ("Oakdale Gazette Sports", "Scores and news", False),
        ("Star Buzz News", "Celebrity news, all day", False),
        ("Vote Marlowe", "Breaking news from the campaign", False),
        ("Alder Telecom", "News and offers from the team", False),
    ],
)
def test_only_outlets_are_named(name, bio, expected):
    assert is_newsroom(name, bio, 50_000) == expected


def test_an_outlet_needs_an_audience():
    assert not is_newsroom("Oakdale Gazette", "Breaking news", 300)
