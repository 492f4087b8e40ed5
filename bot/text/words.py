"""The word lists behind each token's kind. They are English, with the commonest Spanish and French."""

from enum import IntFlag, auto


class Kind(IntFlag):
    WORD = auto()  # not a link, a mention or punctuation
    CONTENT = auto()  # a word that carries meaning, so it counts in clustering
    BREAK = auto()  # ends a clause, and with it the reach of a negation
    NUMBER = auto()
    CAPITAL = auto()
    TAG = auto()  # part of a hashtag
    NEGATION = auto()
    DENIAL = auto()
    HEDGE = auto()
    AUTHORITY = auto()
    FEELING = auto()
    PERSONAL = auto()
    QUESTION = auto()
    POINTER = auto()  # the news is behind a link or in a picture
    # These depend on the words around, so `stance.py` sets them.
    NEGATED = auto()  # "injuries" in "no injuries"
    DENIED = auto()  # any word of a post that calls something false


FILLER = """
a about after again all also am an and any are around as at be because been before being between both but by
can could did do does doing during each few for from had has have having he her here hers him his how i i'm
i've if in into is it its just let me more most my now of on once only or other our ours own per same she
should so some such than that the their theirs them then there these they they're this those through to too
until us very was we we're were what when where which while who whom why will with would you you're your
amp rt mt via breaking update updated news latest say says said saying report reports reported reportedly
according tell tells told confirm confirms confirmed get got one's s w u
al con de del el en es esta este ha la las lo los para por que se su sus un una y
au aux ce dans des du est et il le les pour qui sur une à
"""

NEGATIONS = """
no not never none nobody neither nor without cannot can't don't doesn't didn't isn't aren't wasn't weren't
hasn't haven't hadn't won't dont doesnt didnt isnt wasnt arent ni nunca ningún ninguna sin pas aucun aucune
"""

DENIALS = """
false falsely fake hoax untrue debunk debunked debunks deny denies denied denying retract retracts retracted
unfounded baseless incorrect incorrectly erroneous erroneously misinformation contrary refute refutes refuted
correction falso falsa desmiente desmienten bulo faux fausse dément
"""

HEDGES = """
unconfirmed unverified reportedly allegedly alleged apparently possible possibly maybe perhaps may might
rumor rumors rumour rumours rumored rumoured supposedly hearing heard believed appears seems claim claims
likely unclear feared supuestamente presunto posible
"""

AUTHORITIES = """
official officials officially authorities police sheriff mayor governor minister ministry president
prosecutor spokesman spokeswoman spokesperson chief department agency confirm confirms confirmed statement
autoridades policía alcalde gobernador confirma confirman
"""

PERSONAL = "i i'm i've i'll i'd im me my we we're our you you're your u yo mi mis je"

POINTERS = """
watch video videos photo photos pic pics picture pictures pictured image images footage gallery live
livestream coverage follow read click listen map graphic timeline blog fotos vídeo
"""

# The published mood indicator: a post is moody if it has any of these.
POSITIVE = """
admire amazing awesome beautiful bless blessed blessings brave bravery bravo brilliant cheers comfort cool
courage courageous delighted excellent excited fantastic fortunately fun funny glad good gorgeous grateful
gratitude great haha hahaha happy hero heroes heroic honor honour hope hopeful hopefully hoping hug hugs
incredible inspiring joy kindness kudos lmao lol love loved lovely loving lucky miracle nice peace perfect
pray prayer prayers praying proud relieved respect solidarity thank thankful thankfully thanks wish wishes
wishing wonderful wow yay amor ánimo bendiga dios fuerza gracias oraciones merci
"""
NEGATIVE = """
absurd afraid anger angry appalled appalling ashamed awful bad barbaric condolences coward cowardly cowards
crazy cruel cry crying damn despicable devastated devastating disgrace disgraceful disgusted disgusting
dreadful dumb evil frightened frightening fuck fucked fucking furious grief grieving hate hatred heartbreaking
heartbroken hell horrendous horrible horrific horrified horrifying horror hypocrisy idiot idiots insane
miserable mourn mourning nightmare omg outrage outraged outrageous pathetic ridiculous rip sad saddened sadly
sadness scared scary senseless shame shameful shit shocked shocking sick sickening smh sorrow sorry speechless
stupid sucks sympathies sympathy tears terrible terrified terrifying thoughts tragedy tragic ugh unbelievable
unreal upset vile worried worry worst wtf miedo triste tristeza
"""

LISTS = {
    Kind.NEGATION: NEGATIONS,
    Kind.DENIAL: DENIALS,
    Kind.HEDGE: HEDGES,
    Kind.AUTHORITY: AUTHORITIES,
    Kind.FEELING: POSITIVE + NEGATIVE,
    Kind.PERSONAL: PERSONAL,
    Kind.POINTER: POINTERS,
    Kind.QUESTION: "? ¿",
    Kind.BREAK: ". , ? ! but _url",
}

# Reports of one fact swap these words freely, and a stemmer does not join them.
SYNONYMS = """
dead die dies died dying death deaths killed kill kills killing fatalities fatal fatally perished deceased
injured injuries injury wounded hurt
shot shots shooting shootings shoots shoot gunfire gunshots
gunman gunmen shooter shooters attacker attackers
police cop cops policeman policemen policewoman
plane aircraft airplane airliner jet
fire fires wildfire wildfires blaze bushfire bushfires
earthquake quake tremor
explosion blast
send sent
named identified
aboard onboard
highway hwy
road rd
children child kids
homes home houses house
closed closure closures shut
1 one
2 two
3 three
4 four
5 five
6 six
7 seven
8 eight
9 nine
10 ten
11 eleven
12 twelve
"""
