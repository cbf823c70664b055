"""Which countries and states make each land area, and where the lines between the seas run."""

from dataclasses import dataclass

Box = tuple[float, float, float, float]  # west, south, east, north
Ring = list[tuple[float, float]]  # (longitude, latitude)

WORLD: Box = (-180, -90, 180, 90)


@dataclass(frozen=True)
class Land:
    """A land area. Where two claim the same ground, the one listed first has it.

    `parts` is separated by commas: a country's code, `CODE/state` or `CODE/Natural Earth's region`.
    An island belongs to the area if hops of at most `reach` degrees lead to it, and
    otherwise to its sea.
    """

    name: str
    parts: str
    within: Box = WORLD
    reach: float = 0.5


LANDS = [
    Land("Alaska", "USA/Alaska"),
    Land("Northern Canada", "CAN/Northern Canada", reach=1.0),
    Land("Western Canada", "CAN/Western Canada", reach=1.0),
    Land("Eastern Canada", "CAN/Eastern Canada"),
    Land("Greenland", "GRL"),
    Land("West Coast", "USA/Washington, USA/Oregon, USA/California"),
    Land(
        "Rocky Mountains",
        "USA/Idaho, USA/Montana, USA/Wyoming, USA/Nevada, USA/Utah, USA/Colorado, USA/Arizona, "
        "USA/New Mexico",
    ),
    Land("Midwest", "USA/Midwest"),
    Land("Northeast", "USA/Northeast"),
    Land("South", "USA/South"),
    Land("Mexico", "MEX"),
    Land("Central America", "GTM, BLZ, SLV, HND, NIC, CRI, PAN"),
    Land("Northern Andes", "COL, ECU"),
    Land("Venezuela and Guianas", "VEN, GUY, SUR, FRA", within=(-75, 0, -50, 13)),
    Land("Central Andes", "PER, BOL"),
    Land(
        "Amazonia",
        "BRA/Acre, BRA/Amazonas, BRA/Roraima, BRA/Rondônia, BRA/Pará, BRA/Amapá, BRA/Mato Grosso, "
        "BRA/Tocantins",
    ),
    Land(
        "Northeastern Brazil",
        "BRA/Maranhão, BRA/Piauí, BRA/Ceará, BRA/Rio Grande do Norte, BRA/Paraíba, "
        "BRA/Pernambuco, BRA/Alagoas, "
        "BRA/Sergipe, BRA/Bahia",
    ),
    Land(
        "Southern Brazil",
        "BRA/Goiás, BRA/Distrito Federal, BRA/Minas Gerais, BRA/Espírito Santo, "
        "BRA/Rio de Janeiro, BRA/São Paulo, "
        "BRA/Mato Grosso do Sul, BRA/Paraná, BRA/Santa Catarina, BRA/Rio Grande do Sul",
    ),
    Land("Patagonia", "ARG, CHL", within=(-80, -60, -60, -40)),
    Land("Northern Chile", "CHL"),
    Land("Pampas and Chaco", "ARG, URY, PRY"),
    Land("Iceland", "ISL"),
    Land("British Isles", "GBR, IRL, IMN"),
    Land("Scandinavia", "NOR, SWE, FIN, DNK", reach=0.7),
    Land("Iberia", "ESP, PRT, AND"),
    Land("Western Europe", "FRA, MCO, BEL, NLD, LUX"),
    Land("Central Europe", "DEU, CHE, LIE, AUT, CZE, POL, SVK, HUN"),
    Land("Italy", "ITA, SMR, VAT"),
    Land("Balkans", "SVN, HRV, BIH, SRB, MNE, KOS, ALB, MKD, GRC, BGR, ROU", reach=0.2),
    Land(
        "Eastern Europe",
        "EST, LVA, LTU, BLR, UKR, MDA, RUS/Kaliningrad, RUS/Crimea, RUS/Sevastopol",
    ),
    Land("Western Russia", "RUS/Northwestern, RUS/Central, RUS/Volga", reach=0.3),
    Land("Maghreb", "MAR, SAH, DZA, TUN"),
    Land("Central Sahara", "LBY"),
    Land("Eastern Sahara", "EGY, SDN"),
    Land("Sahel", "MRT, MLI, BFA, NER, TCD"),
    Land("West Africa", "SEN, GMB, GNB, GIN, SLE, LBR, CIV, GHA, TGO, BEN"),
    Land("Nigeria and Cameroon", "NGA, CMR"),
    Land("Congo Basin", "COD, COG, GAB, GNQ, CAF"),
    Land("Horn of Africa", "ETH, ERI, DJI, SOM, SOL"),
    Land("East Africa", "SDS, UGA, KEN, RWA, BDI, TZA"),
    Land("Zambezi", "AGO, ZMB, ZWE, MWI, MOZ"),
    Land("Southern Africa", "NAM, BWA, ZAF, LSO, SWZ"),
    Land("Madagascar", "MDG"),
    Land("Anatolia", "TUR"),
    Land("Caucasus", "GEO, ARM, AZE"),
    Land("Levant and Mesopotamia", "SYR, LBN, ISR, PSX, JOR, IRQ"),
    Land("Arabia", "SAU, YEM, OMN, ARE, QAT, BHR, KWT"),
    Land("Iran", "IRN"),
    Land("Kazakhstan", "KAZ"),
    Land("Central Asia", "UZB, TKM, KGZ, TJK"),
    Land("Hindu Kush and Indus", "AFG, PAK, KAS"),
    Land("Southern India", "IND", within=(68, 7, 88, 21)),
    Land("Ganges and Himalaya", "IND, NPL, BTN, BGD"),
    Land(
        "Western Siberia",
        "RUS/Urals, RUS/Omsk, RUS/Novosibirsk, RUS/Tomsk, RUS/Kemerovo, RUS/Altay",
    ),
    Land("Central Siberia", "RUS/Siberian", reach=0.3),
    Land("Russian Far East", "RUS/Far Eastern", reach=0.3),
    Land("Mongolia", "MNG"),
    Land("Western China", "CHN/Xinjiang, CHN/Xizang, CHN/Qinghai, CHN/Gansu"),
    Land(
        "Northern China",
        "CHN/North China, CHN/Northeast China, CHN/Ningxia, CHN/Shaanxi, CHN/Henan, CHN/Shandong",
    ),
    Land(
        "Southern China",
        "CHN/Sichuan, CHN/Chongqing, CHN/Yunnan, CHN/Guizhou, CHN/Guangxi, CHN/Guangdong, "
        "CHN/Hainan, CHN/Hunan, "
        "CHN/Hubei, CHN/Jiangxi, CHN/Anhui, CHN/Jiangsu, CHN/Shanghai, CHN/Zhejiang, CHN/Fujian, "
        "HKG, MAC",
    ),
    Land("Korea", "PRK, KOR", reach=1.0),
    Land("Japan", "JPN", reach=0.7),
    Land("Indochina", "MMR, THA, LAO, KHM, VNM"),
    Land("Philippines", "PHL", reach=1.0),
    Land("New Guinea", "IDN/Papua, IDN/Papua Barat, PNG", reach=1.0),
    Land("Malay Archipelago", "IDN, MYS, SGP, BRN, TLS", reach=2.0),
    Land(
        "Western and Central Australia",
        "AUS/Western Australia, AUS/Northern Territory, AUS/South Australia",
    ),
    Land("Eastern Australia", "AUS", reach=1.2),
    Land("New Zealand", "NZL"),
    Land("Antarctica", "ATA"),
]

# A point on each island that belongs to its sea, although it lies within reach of a land area.
SEA_ISLANDS = {"Newfoundland": (-56.0, 48.6)}


def _box(west: float, south: float, east: float, north: float) -> Ring:
    return [(west, south), (east, south), (east, north), (west, north)]


# fmt: off
_SPINE_OF_THE_AMERICAS: Ring = [
    (-100, 66.5), (-100, 20), (-95, 17.2), (-91, 15.5), (-86.5, 14), (-84.8, 10.8), (-83.5, 9.5),
    (-82, 8.6), (-80.6, 8.6), (-79.8, 9.1), (-79.2, 9.3), (-78.3, 9.0), (-77.3, 7.8), (-75, 6),
    (-70, 0),
]
_SPINE_OF_THE_INDIES: Ring = [
    (99, 20), (99.3, 12), (98.9, 10.3), (98.9, 8.8), (100.5, 6.5), (102, 4), (103.4, 1.7),
    (102.5, 0), (103, -3), (105.2, -5.2), (106.3, -6.6), (110, -7.3), (114, -8.1), (118, -8.6),
    (122, -8.7), (126, -8.8),
]

# Each sea is what its rings hold, less the land and the seas listed before it.
SEAS: dict[str, list[Ring]] = {
    "Caspian Sea": [_box(46, 36, 55.5, 47.5)],
    "Black Sea": [[(27, 41.6), (29.1, 41.1), (31, 40.8), (42.5, 40.5), (42.5, 47.5), (27, 47.5)]],
    "Mediterranean": [[
        (-5.6, 35), (-5.6, 37), (0, 42), (3, 45), (14, 47), (30, 42), (37, 37.5), (37, 31),
        (32, 30.5), (20, 29), (10, 32), (0, 34),
    ]],
    "Red Sea": [[(32, 30.3), (36, 30.3), (44, 17), (43.7, 12.9), (43, 12.2), (38, 14), (32, 26)]],
    "North Sea and Baltic": [[
        (1.2, 51.2), (1.9, 50.8), (10, 50), (31, 54), (31, 61), (26, 66.5), (20, 66.5), (8, 61.5),
        (5, 61.5), (-2, 61.5), (-4, 58.3), (-4.7, 57.3), (-4, 55.6), (-2, 54.5), (-1.5, 52),
        (0, 51.2),
    ]],
    "Caribbean": [[
        (-100, 31), (-82, 31), (-81, 27.5), (-77, 27.5), (-70, 22.5), (-60, 18.5), (-58.5, 13),
        (-60, 10), (-62, 8), *reversed(_SPINE_OF_THE_AMERICAS[1:-1]),
    ]],
    "Hudson Bay": [[
        (-97, 50), (-72, 50), (-72, 61), (-73, 65), (-71, 68), (-79, 71), (-84, 70.5), (-84, 68),
        (-87, 66.9), (-97, 65),
    ]],
    "Arctic Ocean": [[
        (-180, 66.7), (-176, 66.7), (-170.5, 66.1), (-167, 65.6), (-160, 65.4), (-140, 66.5),
        (30, 66.5), (33, 63), (46, 63), (80, 65), (180, 66.7), (180, 90), (-180, 90),
    ]],
    "Southern Ocean": [_box(-180, -90, 180, -60)],
    "Bering Sea": [
        [(180, 67), (170, 67), (165, 62), (160, 57.5), (162, 55), (172, 51.5), (180, 50.5)],
        [(-180, 67), (-180, 50.5), (-170, 51.5), (-163, 54.3), (-157, 57.3), (-155, 60),
         (-155, 66.5)],
    ],
    "North Atlantic": [[*_SPINE_OF_THE_AMERICAS, (20, 0), (20, 66.5)]],
    "South Atlantic": [[
        (-70, 0), (-68, -30), (-71, -50), (-70, -52.3), (-69, -54), (-67.3, -55), (-67.3, -60),
        (20, -60), (20, 0),
    ]],
    "Northern Indian Ocean": [[
        (20, 0), (102.5, 0), *reversed(_SPINE_OF_THE_INDIES[:7]), (99, 35), (20, 35),
    ]],
    "Southern Indian Ocean": [[
        (20, 0), *_SPINE_OF_THE_INDIES[7:], (131, -12.5), (135, -25), (146.5, -37), (146.5, -60),
        (20, -60),
    ]],
    "South China Sea": [[
        *_SPINE_OF_THE_INDIES[:12], (114, -8.1), (115, -3), (116.5, 5), (119.5, 10.7), (121, 14.5),
        (121.3, 18), (122.5, 22), (122.5, 25.7), (118, 26.5), (99, 26.5),
    ]],
    "Northwestern Pacific": [_box(99, 0, 180, 66.5)],
    "Northeastern Pacific": [_box(-180, 0, -70, 66.5)],
    "Southwestern Pacific": [_box(99, -60, 180, 0), _box(-180, -60, -165, 0)],
    "Southeastern Pacific": [_box(-165, -60, -60, 0)],
}
# fmt: on
