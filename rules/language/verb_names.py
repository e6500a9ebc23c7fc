"""Every verb's name, in the help's order. With these, a plain roll need not import the verbs."""

NAMES = tuple(
    """
    start end title note gmnote away back retire roll contest regular dice grab pin break reduce
    release hold lock choke wrench takedown disarm throw drag spawn keep fight next attack gang
    aim evaluate feint wait ready concentrate defend range cover unjam blast slam fall hit check
    hp fp qp pool posture condition give use lose drop stow carry pack mend item money buy sell
    loot reload cast maintain psi fright selfcontrol self-control react reaction effort time day
    rest sleep recover aid bandage stabilize exert timer timers poison disad award hash spend
    study mod clear set grant encounter table enter undo redo reveal fix reroll ask answer
    """.split()  # noqa: SIM905
)
SHORT = {"u": "undo", "sc": "selfcontrol", "a": "attack", "n": "next", "bf": "break", "g": "grab"}
