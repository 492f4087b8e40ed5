"""The word lists behind each token's kind. Most are English, with a little Spanish and French.

The words for harm, warnings and feelings also come in Tagalog, Japanese and Thai. The classifiers learn
weights for those kinds, which is how they read a language that they were not trained on.
"""

from enum import IntFlag, auto


class Kind(IntFlag):
    WORD = auto()  # not a link, a mention or punctuation
    CONTENT = auto()  # a word that carries meaning, so it counts in clustering
    BREAK = auto()  # ends a clause
    NUMBER = auto()
    CAPITAL = auto()
    UNSPACED = auto()  # in a script without spaces or capitals
    TAG = auto()  # part of a hashtag
    NEGATION = auto()
    DENIAL = auto()
    HEDGE = auto()
    AUTHORITY = auto()
    FEELING = auto()
    PERSONAL = auto()
    QUESTION = auto()
    POINTER = auto()  # the news is behind a link or in a picture
    HARM = auto()
    WARNING = auto()
    ADVERT = auto()
    CHALLENGE = auto()  # in a reply, asks for proof or calls a post wrong
    # These depend on the words around, so `stance.py` sets them.
    NEGATED = auto()  # "injuries" in "no injuries"
    DENIED = auto()  # any word of a post that calls something false
    CONTRADICTED = auto()  # a word of the statement that is said not to hold


FILLER = """
a about after again all also am an and any are around as at be because been before being between both but by
can could did do does doing during each few for from had has have having he her here hers him his how i i'm
i've if in into is it its just let me more most my now of on once only or other our ours own per same she
should so some such than that the their theirs them then there these they they're this those through to too
until us very was we we're were what when where which while who whom why will with would you you're your
amp rt mt via reminder breaking update updated news latest say says said saying report reports reported reportedly
according tell tells told confirm confirms confirmed get got one's s w u
al con de del el en es esta este ha la las lo los para por que se su sus un una y
au aux ce dans des du est et il le les pour qui sur une à
ang ay mga na ng sa si yung
"""

NEGATIONS = """
no not never none zero nobody neither nor without cannot can't don't doesn't didn't isn't aren't wasn't weren't
hasn't haven't hadn't won't dont doesnt didnt isnt wasnt arent ni nunca ningún ninguna sin pas aucun aucune
"""

DENIALS = """
false falsely fake hoax untrue debunk debunked debunks deny denies denied denying retract retracts retracted
unfounded baseless incorrect incorrectly erroneous erroneously misinformation refute refutes refuted
falso falsa desmiente desmienten bulo faux fausse dément
"""

HEDGES = """
unconfirmed unverified reportedly allegedly alleged apparently possible possibly maybe perhaps may might
rumor rumors rumour rumours rumored rumoured supposedly hearing heard believed appears seems claim claims
likely unclear feared reports source sources believe supuestamente presunto posible
"""

CHALLENGES = """
source sources proof evidence confirm confirmed confirmation unconfirmed verify verified unverified rumor rumors
rumour rumours speculation speculating speculate wrong lie lies true correct correction bullshit bs fact facts
really sure fuente mentira
"""

AUTHORITIES = """
official officials officially authorities police sheriff mayor governor minister ministry president
prosecutor spokesman spokeswoman spokesperson chief department agency confirm confirms confirmed statement
autoridades policía alcalde gobernador confirma confirman pulis ayon 気象庁 警察 消防 発表 ตำรวจ เจ้าหน้าที่ ผู้ว่า ประกาศ
"""

PERSONAL = "i i'm i've i'll i'd im me my we we're our you you're your u yo mi mis je ako ko akong kami 私 僕 俺 ฉัน กู"

POINTERS = """
watch video videos photo photos pic pics picture pictures pictured image images footage gallery live
livestream coverage follow read click listen map graphic timeline blog latest updates details list here's fotos vídeo
"""

HARM = """
dead die dies died death deaths killed kill kills killing fatalities toll bodies casualties injured injures
injuries wounded wounds hurt missing trapped destroyed destroys damaged damage collapsed collapses outage
outages displaced buried buries landslide landslides mudslide mudslides leak burst breached overflowed hostages rescued
muertos muerto fallecidos víctimas heridos desaparecidos damnificados afectados daños derrumbe inundadas
morts blessés patay nasawi sugatan nawawala nasira gumuho lubog
死亡 死者 負傷 けが人 行方不明 倒壊 浸水 停電 断水 被害 氾濫 震度 火災
เสียชีวิต บาดเจ็บ สูญหาย เสียหาย ถล่ม ท่วมสูง ท่วมขัง ไฟฟ้าดับ ไฟไหม้
"""

WARNINGS = """
evac evacuate evacuated evacuating evacuation evacuations warning warnings warn warns alert alerts advisory
closed closes closure closures shut reopen reopens reopened lifted rescinded lockdown shelter shelters avoid
boil curfew detour impassable suspended cancelled canceled ban restored
alerta evacuación evacuar evacuados evacuadas cerrado cerrada cierre albergue albergues aviso suspendidas
babala lumikas lumilikas inilikas ilikas sarado isinara suspendido
避難 警報 注意報 通行止 見合わせ 解除 運休
อพยพ เตือน ปิดถนน ปิดการจราจร ศูนย์พักพิง
"""

ADVERTS = """
giveaway coupon coupons discount promo promotion sale bids ebay etsy subscribe hiring jobs nowplaying deals
licensed affordable quote
"""

# The published mood indicator: a post is moody if it has any of these.
POSITIVE = """
admire amazing awesome beautiful bless blessed blessings brave bravery bravo brilliant cheers comfort cool
courage courageous delighted excellent excited fantastic fortunately fun funny glad good gorgeous grateful
gratitude great haha hahaha happy hero heroes heroic honor honour hope hopeful hopefully hoping hug hugs
incredible inspiring joy kindness kudos lmao lol love loved lovely loving lucky miracle nice peace perfect
pray prayer prayers praying proud relieved respect solidarity thank thankful thankfully thanks wish wishes
wishing wonderful wow yay amor ánimo bendiga dios fuerza gracias oraciones oremos ojalá jaja merci
salamat dasal ipagdasal sana panginoon ingat mahal
ありがとう 感謝 祈 頑張 がんば 嬉し 良かった よかった 笑 願
ขอบคุณ กำลังใจ ขอให้ สู้ๆ รัก ดีใจ ชอบ สาธุ 555
"""
NEGATIVE = """
absurd afraid anger angry appalled appalling ashamed awful bad barbaric condolences coward cowardly cowards
crazy cruel cry crying damn despicable devastated devastating disgrace disgraceful disgusted disgusting
dreadful dumb evil frightened frightening fuck fucked fucking furious grief grieving hate hatred heartbreaking
heartbroken hell horrendous horrible horrific horrified horrifying horror hypocrisy idiot idiots insane
miserable mourn mourning nightmare omg outrage outraged outrageous pathetic ridiculous rip sad saddened sadly
sadness scared scary senseless shame shameful shit shocked shocking sick sickening smh sorrow sorry speechless
stupid sucks sympathies sympathy tears terrible terrified terrifying thoughts tragedy tragic ugh unbelievable
unreal upset vile worried worry worst wtf miedo triste tristeza susto horrible dolor
grabe kawawa takot nakakatakot nakakalungkot lungkot hirap
怖 こわ 悲し 不安 心配 辛い つらい やば ヤバ 最悪 嫌 泣 びっくり 冥福
กลัว เสียใจ เศร้า สงสาร เป็นห่วง เครียด โกรธ เบื่อ แย่ ตกใจ เกลียด
"""

LISTS = {
    Kind.NEGATION: NEGATIONS,
    Kind.DENIAL: DENIALS,
    Kind.CHALLENGE: CHALLENGES + DENIALS,
    Kind.HEDGE: HEDGES,
    Kind.AUTHORITY: AUTHORITIES,
    Kind.FEELING: POSITIVE + NEGATIVE,
    Kind.PERSONAL: PERSONAL,
    Kind.POINTER: POINTERS,
    Kind.HARM: HARM,
    Kind.WARNING: WARNINGS,
    Kind.ADVERT: ADVERTS,
    Kind.QUESTION: "? ¿",
    Kind.BREAK: ". , ? ! but _url say says said tell tells told that because while although after",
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
collapsed collapse collapses failed breach breached burst
send sent
safe unsafe contaminated undrinkable
named identified
aboard onboard
highway hwy
road rd
children child kids
homes home houses house
closed closure closures shut
centre center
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
