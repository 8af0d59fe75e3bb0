"""Facts about U.S. counties that the Census files do not hold."""

# The Virginia cities that the flow table lacks, each with the unit that we infer holds it.
VIRGINIA_HOSTS = {
    "51510": "51013", "51515": "51019", "51520": "51191", "51530": "51163", "51540": "51003",
    "51560": "51005", "51580": "51005", "51590": "51143", "51595": "51081", "51600": "51059",
    "51610": "51059", "51620": "51175", "51630": "51177", "51640": "51077", "51660": "51165",
    "51670": "51149", "51678": "51163", "51680": "51031", "51683": "51153", "51685": "51153",
    "51690": "51089", "51710": "51550", "51720": "51195", "51730": "51053", "51735": "51199",
    "51740": "51550", "51750": "51121", "51760": "51087", "51770": "51161", "51775": "51161",
    "51790": "51015", "51820": "51015", "51830": "51095", "51840": "51069",
}  # fmt: skip

# Counties that were renamed or carved out after the 2000 census, with their code in that census.
CODE_IN_2000 = {"46102": "46113", "08014": "08013"}

STATE_NAMES = {
    "AL": "Alabama", "AZ": "Arizona", "AR": "Arkansas", "CA": "California", "CO": "Colorado",
    "CT": "Connecticut", "DE": "Delaware", "DC": "District of Columbia", "FL": "Florida",
    "GA": "Georgia", "ID": "Idaho", "IL": "Illinois", "IN": "Indiana", "IA": "Iowa",
    "KS": "Kansas", "KY": "Kentucky", "LA": "Louisiana", "ME": "Maine", "MD": "Maryland",
    "MA": "Massachusetts", "MI": "Michigan", "MN": "Minnesota", "MS": "Mississippi",
    "MO": "Missouri", "MT": "Montana", "NE": "Nebraska", "NV": "Nevada", "NH": "New Hampshire",
    "NJ": "New Jersey", "NM": "New Mexico", "NY": "New York", "NC": "North Carolina",
    "ND": "North Dakota", "OH": "Ohio", "OK": "Oklahoma", "OR": "Oregon", "PA": "Pennsylvania",
    "RI": "Rhode Island", "SC": "South Carolina", "SD": "South Dakota", "TN": "Tennessee",
    "TX": "Texas", "UT": "Utah", "VT": "Vermont", "VA": "Virginia", "WA": "Washington",
    "WV": "West Virginia", "WI": "Wisconsin", "WY": "Wyoming",
}  # fmt: skip
