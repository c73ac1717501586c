"""Names for the officers who lead units."""

from rules.engine.dice import seeded_results

SURNAMES = """
Abara Achterberg Adeyemi Akhtar Almeida Anand Arslan Baptiste Bergstrom Bianchi Brandt Calloway
Castellan Chaudhry Chen Costa Dacosta Delacroix Demir Devlin Dragomir Eklund Espinoza Farouk
Ferreira Fontaine Galloway Gorski Haddad Halloran Hartmann Hayashi Ibarra Ikeda Iqbal Ivanova
Jansen Joshi Kaplan Kariuki Keane Kovac Kuznets Lacroix Larsen Lindqvist Lombard Macready Mbeki
Mendel Moreau Nakamura Navarro Nguyen Novak Okafor Olander Orlov Osei Pak Petrakis Quill Quintero
Rahman Renner Rostova Salazar Sandoval Sato Sinclair Soren Strand Takeda Tembo Thorne Ulrich
Valdez Varga Voss Walcott Whitlock Wojcik Xu Yamada Yilmaz Zamora Zielinski
""".split()  # noqa: SIM905
INITIALS = "ABCDEFGHIJKLMNOPRSTVWY"


def leader_name(seed: str, key: str, rank: str = "Lt") -> str:
    """The same seed and key always give the same officer."""
    (initial,) = seeded_results(seed, f"{key}/initial", len(INITIALS))
    (surname,) = seeded_results(seed, f"{key}/surname", len(SURNAMES))
    return f"{rank} {INITIALS[initial - 1]}. {SURNAMES[surname - 1]}"
