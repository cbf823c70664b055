"""The topics picked by name, and where each is found in the sources. No answer is written here.

Each row ends with a difficulty, from 0 (easy) to 3 (hardest). Two-letter codes are the Factbook's.
"""

# fmt: off
# Topic, Factbook entry, name in its river list, name in its basin list,
# Natural Earth's names along the course.
RIVERS = [
    ("The Nile", "eg", "Nile", "Nile",
     "Nile|El Bahr el Abyad|Bahr el Jebel|Albert Nile|Victoria Nile|Kagera", 0),
    ("The Yangtze", "ch", "Yangtze", "Yangtze", "Yangtze|Chang Jiang|Jinsha|Tongtian|Tuotuo", 0),
    ("The Mississippi", "us", "Mississippi", "Mississippi", "Mississippi", 0),
    ("The Danube", "hr", "Danube", "Danube", "Danube|Donau", 0),
    ("The Ganges", "bg", "Ganges", "Ganges", "Ganges", 0),
    ("The Volga", "rs", "Volga", "Volga", "Volga", 0),
    ("The Loire", "fr", "Loire", "Loire", "Loire", 0),
    ("The Rio Grande", "us", "Rio Grande", "Rio Grande", "Rio Grande", 0),
    ("The Colorado, the river of the Grand Canyon", "us", "Colorado", "Colorado", "Colorado", 0),
    ("The Yellow River", "ch", "Huang He", "Huang He", "Huang", 1),
    ("The Mekong", "bm", "Mekong", "Mekong", "Mekong|Lancang|Za", 1),
    ("The Indus", "pk", "Indus", "Indus", "Indus|Shiquan", 1),
    ("The Niger River", "ni", "Niger", "Niger", "Niger", 1),
    ("The Zambezi", "zi", "Zambezi", "Zambezi", "Zambezi", 1),
    ("The Orinoco", "ve", "Orinoco", "Orinoco", "Orinoco", 1),
    ("The Dnieper", "rs", "Dnieper", "Dnieper", "Dnipro|Dnepre", 1),
    ("The Brahmaputra", "bg", "Brahmaputra", "Brahmaputra", "Brahmaputra|Dihang|Yarlung|Maquan", 2),
    ("The Orange River", "sf", "Orange", "Orange", "Orange", 2),
    ("The Senegal River", "mr", "Senegal", "Senegal", "Sénégal|Bafing", 1),
    ("The Amur", "ch", "Amur", "Amur", "Amur|Heilong Jiang|Argun\u2019|Hailar", 2),
    ("The Lena", "rs", "Lena", "Lena", "Lena", 2),
    ("The Don, the river of Rostov", "rs", "Don", "Don", "Don", 1),
    ("The Irrawaddy", "bm", "Irrawaddy", "Irrawaddy", "Ayeyarwady|Irrawaddy Delta|N'Mai", 2),
    ("The São Francisco River", "br", "São Francisco", "São Francisco", "São Francisco", 2),
    ("The Amu Darya", "af", "Amu Darya", "Amu Darya", "Amu Darya|Panj|Pamir", 3),
    ("The Syr Darya", "kg", "Syr Darya", "Syr Darya", "Syr Darya|Naryn", 3),
    ("The Salween", "bm", "Salween", "Salween", "Salween|Nu", 3),
    ("The Kolyma", "rs", "Kolyma", "Kolyma", "Kolyma", 3),
    ("The Pechora", "rs", "Pechora", "Pechora", "Pechora", 3),
]

# Topic, Factbook entry, name in its lake list, Natural Earth's name.
LAKES = [
    ("Lake Victoria", "ug", "Lake Victoria", "Lake Victoria", 0),
    ("Lake Baikal", "rs", "Lake Baikal", "Lake Baikal", 0),
    ("Lake Michigan", "us", "Michigan", "Lake Michigan", 0),
    ("Lake Titicaca", "pe", "Lago Titicaca", "Lago Titicaca", 0),
    ("Lake Tanganyika", "tz", "Lake Tanganyika", "Lake Tanganyika", 1),
    ("Great Bear Lake", "ca", "Great Bear Lake", "Great Bear Lake", 1),
    ("Great Slave Lake", "ca", "Great Slave Lake", "Great Slave Lake", 2),
    ("Lake Winnipeg", "ca", "Lake Winnipeg", "Lake Winnipeg", 1),
    ("Lake Ladoga", "rs", "Lake Ladoga", "Lake Ladoga", 2),
    ("Lake Onega", "rs", "Lake Onega", "Lake Onega", 3),
    ("Lake Nicaragua", "nu", "Lago de Nicaragua", "Lago de Nicaragua", 0),
    ("Lake Turkana", "ke", "Lake Turkana", "Lake Turkana", 2),
    ("Lake Tana", "et", "Lake Tana", "Lake Tana", 3),
    ("Lake Van", "tu", "Lake Van", "Lake Van", 2),
    ("Lake Vänern", "sw", "Vanern", "Vänern", 2),
    ("Lake Okeechobee", "us", "Okeechobee", "Lake Okeechobee", 2),
    ("Lake Kivu", "rw", "Lake Kivu", "Lake Kivu", 3),
    ("Lake Balaton", "hu", "Lake Balaton", "Lake Balaton", 1),
]

# Topic, Natural Earth's name.
SEAS = [
    ("The Red Sea", "Red Sea", 0), ("The Black Sea", "Black Sea", 0),
    ("The Caspian Sea", "Caspian Sea", 0), ("The Persian Gulf", "Persian Gulf", 0),
    ("The Adriatic Sea", "Adriatic Sea", 0), ("The Gulf of California", "Golfo de California", 1),
    ("The Sea of Okhotsk", "Sea of Okhotsk", 2), ("The Gulf of Bothnia", "Gulf of Bothnia", 2),
    ("The Gulf of Carpentaria", "Gulf of Carpentaria", 3),
    ("The Gulf of Thailand", "Gulf of Thailand", 0), ("James Bay", "James Bay", 3),
]
ISLANDS = [
    ("Borneo", "BORNEO", 0), ("Sumatra", "SUMATRA", 0), ("Java", "JAVA", 0),
    ("Sulawesi", "SULAWESI", 2), ("The island of New Guinea", "NEW GUINEA", 0),
    ("Honshu", "HONSHÜ", 1), ("Hokkaido", "HOKKAIDÖ", 1), ("Great Britain", "GREAT BRITAIN", 0),
    ("Tasmania", "TASMANIA", 0), ("Sicily", "Sicilia", 0), ("Sardinia", "Sardegna", 0),
    ("Corsica", "Corse", 0), ("Baffin Island", "BAFFIN ISLAND", 2),
    ("Ellesmere Island", "ELLESMERE  ISLAND", 3),
    ("The island of Newfoundland", "ISLAND OF NEWFOUNDLAND", 1),
    ("Vancouver Island", "Vancouver Island", 1),
    ("The main island of Tierra del Fuego", "TIERRA DEL FUEGO", 1), ("Sakhalin", "SAKHALIN", 2),
    ("Luzon", "LUZON", 2), ("Mindanao", "MINDANAO", 2),
    ("New Zealand's South Island", "SOUTH ISLAND", 0),
]

# Topic, Factbook entry.
TERRITORIES = [
    ("Greenland", "gl", 0), ("Bermuda", "bd", 1), ("The Faroe Islands", "fo", 1),
    ("French Polynesia", "fp", 1), ("New Caledonia", "nc", 2), ("Guam", "gq", 2),
    ("The Cook Islands", "cw", 2), ("Puerto Rico", "rq", 0), ("The Cayman Islands", "cj", 1),
    ("Aruba", "aa", 1), ("Niue", "ne", 3), ("The Isle of Man", "im", 1),
    ("The Falkland Islands", "fk", 1), ("Wallis and Futuna", "wf", 3), ("Norfolk Island", "nf", 3),
]

# Name in the Factbook's list of urban areas, Factbook entry, the city's airport.
CITIES = [
    ("Chicago", "us", "ORD", 0), ("Houston", "us", "IAH", 0), ("New York-Newark", "us", "JFK", 0),
    ("Los Angeles-Long Beach-Santa Ana", "us", "LAX", 0), ("Toronto", "ca", "YYZ", 0),
    ("Calgary", "ca", "YYC", 1), ("Montreal", "ca", "YUL", 0), ("Guadalajara", "mx", "GDL", 1),
    ("São Paulo", "br", "GRU", 0), ("Recife", "br", "REC", 2), ("Medellin", "co", "MDE", 1),
    ("Arequipa", "pe", "AQP", 3), ("Mendoza", "ar", "MDZ", 2), ("Maracaibo", "ve", "MAR", 2),
    ("Concepcion", "ci", "CCP", 3), ("Barcelona", "sp", "BCN", 0), ("Munich", "gm", "MUC", 0),
    ("Milan", "it", "MXP", 0), ("Novosibirsk", "rs", "OVB", 1), ("Yekaterinburg", "rs", "SVX", 2),
    ("Saint Petersburg", "rs", "LED", 0), ("Casablanca", "mo", "CMN", 0), ("Lagos", "ni", "LOS", 0),
    ("Lubumbashi", "cg", "FBM", 3), ("Durban", "sf", "DUR", 1), ("Istanbul", "tu", "IST", 0),
    ("Jeddah", "sa", "JED", 1), ("Dubai", "ae", "DXB", 0), ("Almaty", "kz", "ALA", 2),
    ("Karachi", "pk", "KHI", 1), ("Mumbai", "in", "BOM", 0), ("Bangalore", "in", "BLR", 1),
    ("Kolkata", "in", "CCU", 1), ("Shanghai", "ch", "PVG", 0), ("Chongqing", "ch", "CKG", 2),
    ("Tianjin", "ch", "TSN", 2), ("Sapporo", "ja", "CTS", 1), ("Busan", "ks", "PUS", 1),
    ("Surabaya", "id", "SUB", 2), ("Perth", "as", "PER", 1), ("Adelaide", "as", "ADL", 1),
    ("Sydney", "as", "SYD", 0), ("Auckland", "nz", "AKL", 0),
]

# The place that an airport serves, its code.
AIRPORTS = [
    ("Fairbanks", "FAI", 2), ("Denver", "DEN", 0), ("Las Vegas", "LAS", 0),
    ("San Francisco", "SFO", 0), ("Seattle", "SEA", 0), ("Boston", "BOS", 0), ("Miami", "MIA", 0),
    ("Detroit", "DTW", 0), ("Honolulu", "HNL", 0), ("Easter Island", "IPC", 1),
    ("Manaus", "MAO", 1), ("Salvador de Bahia", "SSA", 2), ("Punta Arenas", "PUQ", 2),
    ("Amsterdam", "AMS", 0), ("Longyearbyen, Svalbard", "LYR", 1), ("Madeira", "FNC", 1),
    ("Lukla, on the way to Everest", "LUA", 1), ("Lhasa", "LXA", 1), ("Ürümqi", "URC", 3),
    ("Irkutsk", "IKT", 2), ("Alice Springs", "ASP", 1), ("Yellowknife", "YZF", 2),
    ("Tahiti", "PPT", 1), ("Zanzibar", "ZNZ", 1),
]

# As shown, Factbook entry, words in its list of sites.
HERITAGE_SITES = [
    ("Petra", "jo", "Petra", 0), ("Angkor", "cb", "Angkor", 0),
    ("the Nazca Lines", "pe", "Nazca", 1), ("Borobudur", "id", "Borobudur", 2),
    ("Teotihuacan", "mx", "Teotihuacan", 1), ("Tikal", "gt", "Tikal", 2),
    ("the Galápagos Islands", "ec", "Galápagos", 0), ("Timbuktu", "ml", "Timbuktu", 1),
    ("the Serengeti", "tz", "Serengeti", 0), ("the old town of Lamu", "ke", "Lamu", 3),
    ("the medina of Marrakesh", "mo", "Marrakesh", 0), ("Troy", "tu", "Troy", 1),
    ("Persepolis", "ir", "Persepolis", 1), ("Samarkand", "uz", "Samarkand", 2),
    ("Delphi", "gr", "Delphi", 0), ("Pompeii", "it", "Pompeii", 0),
    ("Stonehenge", "uk", "Stonehenge", 0), ("the cave of Altamira", "sp", "Altamira", 1),
    ("the salt mine of Wieliczka", "pl", "Wieliczka", 2),
    ("the Plitvice Lakes", "hr", "Plitvice", 2), ("Thingvellir", "ic", "Thingvellir", 1),
    ("Ha Long Bay", "vm", "Ha Long Bay", 1), ("Leptis Magna", "ly", "Leptis Magna", 3),
    ("the walled city of Shibam", "ym", "Shibam", 3), ("Potosí", "bl", "Potosi", 2),
    ("the island of Gorée", "sg", "Gorée", 2), ("Robben Island", "sf", "Robben Island", 0),
    ("Bwindi Impenetrable National Park", "ug", "Bwindi", 2), ("Bagan", "bm", "Bagan", 2),
    ("Sigiriya", "ce", "Sigiriya", 2), ("Moenjodaro", "pk", "Moenjodaro", 2),
    ("Ayutthaya", "th", "Ayutthaya", 1), ("the rock churches of Lalibela", "et", "Lalibela", 2),
    ("the Orkhon Valley", "mg", "Orkhon", 3),
]

# Topic, Factbook entry, name there, an airport in the same area, the question,
# the words round its year.
VOLCANOES = [
    ("Mount St. Helens", "us", "St. Helens", "PDX", "When was its famous blast?",
     r"devastating (\d+) eruption", 0),
    ("Eyjafjallajökull", "ic", "Eyjafjallajokull", "KEF",
     "When did its ash ground Europe's flights?", r"erupted in (\d+), se", 0),
    ("Nevado del Ruiz", "co", "Nevado del Ruiz", "MZL", "When did its mudflows kill thousands?",
     r"erupted in (\d+), prod", 2),
    ("Mount Pelée", "fr", "Montagne Pelée", "FDF", "When did it destroy St. Pierre?",
     r"eruption in (\d+) destroyed", 2),
    ("Arenal", "cs", "Arenal", "SJO", "When did it destroy Tabacón?", r"a (\d+) eruption destroyed",
     2),
    ("Soufrière Hills", "mh", "Soufrière Hills volcano", "MNI",
     "When did it destroy most of Plymouth?", r"in (\d+) destr", 2),
    ("Karthala", "cn", "Karthala", "HAH", "When did it drive thousands from home?",
     r"a (\d+) eruption forced", 3),
    ("Nabro", "er", "Nabro", "ASM", "When did it come to life?", r"came to life in (\d+)", 3),
    ("Irazú", "cs", "Irazu", "SJO", "When did it begin years of ash falls on the capital?",
     r"between (\d+) and", 3),
]

# Topic, an airport in the same area, then two questions:
# the text, the unit, the words round the figure.
WONDERS = [
    ("Christ the Redeemer", "GIG",
     ("When was the statue finished?", "year", r"Built between \d+ and (\d+), the"),
     ("How tall is it, without its pedestal?", "m", r"the (\d+)-m \S+ sculpture"), 0),
    ("The Taj Mahal", "AGR",
     ("When was it completed?", "year", r"project was completed in (\d+)"),
     ("How large are its grounds?", "ha", r"centerpiece of a (\d+)-hectare"), 0),
    ("Machu Picchu", "CUZ",
     ("When did the reign of Pachacuti begin?", "year", r"Pachacuti \(r\. (\d+)-"),
     ("How high above the sea does it lie?", "m", r"situated on a ([\d,]+) m"), 0),
    ("The Temple of Artemis at Ephesus", "ADB",
     ("When did Goths damage it?", "year", r"Gothic raid in A\.D\. (\d+)"),
     ("How many columns did it have?", "number", r"included (\d+) columns"), 1),
]
# fmt: on

# Names of countries that take "the".
WITH_ARTICLE = (
    "United ",
    "Republic",
    "Islands",
    "Netherlands",
    "Philippines",
    "Maldives",
    "Comoros",
    "Seychelles",
)

# Names that the Factbook misspells or strips of their accents, and how a card writes them.
SPELLINGS = {
    "Amhran na bhFiann": "Amhrán na bhFiann",
    "Cancion Patriotica": "Canción Patriótica",
    "Cerro Chirripo": "Cerro Chirripó",
    "Concepcion": "Concepción",
    "Gerlachovsky Stit": "Gerlachovský štít",
    "Lome": "Lomé",
    "Maglic": "Maglić",
    "Medellin": "Medellín",
    "Midzor": "Midžor",
    "Mogoton": "Mogotón",
    "Pico Basile": "Pico Basilé",
    "Pico Bolivar": "Pico Bolívar",
    "Pico Cristobal Colon": "Pico Cristóbal Colón",
    "Pico de Sao Tome": "Pico de São Tomé",
    "Yaounde": "Yaoundé",
    "Zia Kolata": "Zla Kolata",
}

# Former rulers whose names in the Factbook do not fit after "independent from".
RULERS = {"UK": "the UK", "US": "the US", "Malaysian Federation": "Malaysia"}
