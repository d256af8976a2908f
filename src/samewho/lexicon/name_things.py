"""The words in the names of organisations and places. Every word is folded and has no dots."""

from samewho.lexicon.grammar import words
from samewho.lexicon.name_variants import table


def _meanings(text: str) -> dict[str, str]:
    return {variant: meanings[0].replace("_", " ") for variant, meanings in table(text).items()}


# A legal form in full, and its short form.
LEGAL_PHRASES = _meanings("""
    llc limited_liability_company, llp limited_liability_partnership, lp limited_partnership,
    plc public_limited_company, jsc joint_stock_company open_joint_stock_company closed_joint_stock_company
    public_joint_stock_company, sa sociedad_anonima societe_anonyme sa_de_cv sab_de_cv, sl sociedad_limitada,
    srl sociedad_de_responsabilidad_limitada, ag aktiengesellschaft, gmbh gesellschaft_mit_beschrankter_haftung,
    nv naamloze_vennootschap, bv besloten_vennootschap, spa societa_per_azioni
""")
# Forms of two families mark two companies of one group, as with Unilever plc and Unilever NV. Writers use Inc., Corp.,
# Co. and Ltd. loosely, so those have no family.
LEGAL_FAMILIES = _meanings("ag ag, gmbh gmbh mbh, nv nv, bv bv, plc plc, sa sa sau, sl sl slu srl, llc llc ooo, lp lp")
LEADING_LEGAL_FORMS = words("ooo oao zao pao jsc ojsc cjsc pjsc llc srl ab nv oy pt")

ABBREVIATIONS = _meanings("""
    association assn assoc, brothers bros, committee cttee, department dept depto dpto, government govt,
    institute inst, international intl, laboratory lab labs, manufacturing mfg, management mgmt, national natl,
    university univ, center ctr, service svc svcs, general gral, saint st, santa sta, santo sto, mount mt, fort ft,
    avenue ave av avda, road rd, boulevard blvd, television tv, football_club fc cf, united_states us usa eeuu eua,
    united_kingdom uk, united utd, holding hldg hldgs, group grp, investment invt invts invst, insurance insce,
    engineering engg engr, construction constr, development devt dvlpt, financial finl, equipment eqpt, industry inds,
    enterprise entpr, technology technol, property ppty pptys, partner ptnrs prtnrs, trading trdg, marketing mktg,
    consolidated consol, hospital hosp, foundation fdn fndn, system sys, chemical chem, product prods, hermano hnos,
    administration admon
""")
# These are abbreviations only when they are written with a dot.
STATE_ABBREVIATIONS = _meanings("""
    alabama ala, arizona ariz, arkansas ark, california calif, colorado colo, connecticut conn, delaware del,
    florida fla, georgia ga, illinois ill, indiana ind, kansas kan, kentucky ky, louisiana la, maryland md,
    massachusetts mass, michigan mich, minnesota minn, mississippi miss, missouri mo, montana mont, nebraska neb,
    nevada nev, oklahoma okla, oregon ore, pennsylvania pa penn, tennessee tenn, texas tex, vermont vt, virginia va,
    washington wash, wisconsin wis, wyoming wyo
""")

NUMBERS = _meanings("""
    1 one first primero primera, 2 two second segundo segunda, 3 three third tres tercero tercera,
    4 four fourth cuatro cuarto cuarta, 5 five fifth cinco quinto, 6 six sixth seis sexto sexta,
    7 seven seventh siete septimo, 8 eight eighth ocho octavo, 9 nine ninth nueve noveno, 10 ten tenth diez decimo,
    11 eleven, 12 twelve doce, 20 twenty veinte
""")

_COUNTRIES = _meanings("""
    germany alemania, spain espana, france francia, italy italia, england inglaterra, scotland escocia, wales gales,
    ireland irlanda, britain bretana, belgium belgica, holland holanda, switzerland suiza, sweden suecia,
    norway noruega, denmark dinamarca, finland finlandia, poland polonia, hungary hungria, greece grecia,
    turkey turquia, russia rusia, ukraine ucrania, croatia croacia, romania rumania, japan japon, korea corea,
    egypt egipto, morocco marruecos, algeria argelia, libya libia, syria siria, lebanon libano, iraq irak,
    jordan jordania, brazil brasil, philippines filipinas, thailand tailandia, afghanistan afganistan,
    zealand zelanda, europe europa, palestine palestina, ethiopia etiopia, kenya kenia, cyprus chipre
""")
_CITIES = _meanings("""
    london londres, moscow moscu, brussels bruselas, geneva ginebra, beijing pekin peking, vienna viena,
    lisbon lisboa, athens atenas, warsaw varsovia, seville sevilla, catalonia cataluna catalunya
""")
PLACE_NAMES = frozenset(_CITIES.values())
# The English for the Spanish words that are common in names, and one spelling for English words that have two.
TRANSLATIONS = _COUNTRIES | _CITIES | _meanings("""
    north norte northern, south sur, east este oriental, west oeste occidental,
    new nuevo nueva, old viejo vieja, upper alto alta, lower bajo baja, great gran, saint san, academy academia,
    agency agencia, air aire aereo aerea, airline aerolinea, alliance alianza, army ejercito, art arte,
    assembly asamblea, association asociacion, authority autoridad, bank banco, board junta, center centro centre,
    chamber camara, church iglesia, corporation corporacion, orchestra orquesta, parliament parlamento, senate senado,
    theater teatro theatre, city ciudad, college colegio, commission comision, committee comite, community comunidad,
    congress congreso, council consejo, county condado, court tribunal corte, cross cruz, cup copa,
    department departamento, federation federacion, force fuerza, foundation fundacion, front frente, fund fondo,
    government gobierno, group grupo, house casa, institute instituto institut, island isla, kingdom reino,
    laboratory laboratorio, lake lago, league liga, library biblioteca, ministry ministerio, mount monte,
    movement movimiento, museum museo, nation nacion, network red, observatory observatorio, office oficina,
    organization organizacion organisation, park parque, party partido, program programa programme, province provincia,
    republic republica, river rio, school escuela, sea mar, service servicio, society sociedad, state estado estatal,
    system sistema, team equipo seleccion, treaty tratado, unit unidad,
    university universidad universitario universitaria universitat universidade universite, advanced avanzado avanzada,
    affair asunto, applied aplicado aplicada, autonomous autonomo autonoma, basque vasco vasca,
    catholic catolico catolica, change cambio, chemistry quimica, child nino, climate clima climatico,
    defense defensa defence, development desarrollo, education educacion, energy energia, engineering ingenieria,
    environment ambiente ambiental environmental, food alimento alimentacion, football futbol soccer, foreign exterior,
    health salud sanitario sanitaria sanidad, higher superior, history historia, maritime maritimo maritima,
    human humano humana, international internacional, justice justicia, labor labour trabajo, mathematics matematica,
    national nacional, physics fisica, research investigacion, resource recurso, right derecho, royal real,
    science ciencia, scientific cientifico cientifica, security seguridad, study estudio, technical tecnico tecnica,
    technology tecnologia tecnologico tecnologica technological, trade comercio, united unido unida, water agua,
    white blanco blanca, woman mujer women, world mundial mundo,
    conservative tory tories, democratic democrat democrats democrata, republican gop republicano
""")  # fmt: skip

# Inside a longer name, an adjective stands for its country: "Senado polaco", "Senado de Polonia".
NATIONALITIES = _meanings("""
    spain spanish espanol espanola, france french frances francesa, germany german aleman alemana,
    italy italian italiano italiana, england english ingles inglesa, scotland scottish escoces escocesa,
    wales welsh gales galesa, ireland irish irlandes irlandesa, britain british britanico britanica,
    belgium belgian belga, holland dutch holandes holandesa, switzerland swiss suizo, sweden swedish sueco sueca,
    norway norwegian noruego, denmark danish danes danesa, finland finnish finlandes finlandesa,
    poland polish polaco polaca, hungary hungarian hungaro hungara, greece greek griego griega,
    turkey turkish turco turca, russia russian ruso rusa, ukraine ukrainian ucraniano ucraniana,
    croatia croatian croata, romania romanian rumano rumana, portugal portuguese portugues portuguesa,
    austria austrian austriaco austriaca, japan japanese japones japonesa, china chinese chino,
    korea korean coreano coreana, india indian indio, pakistan pakistani, iran iranian irani, iraq iraqi iraqui,
    israel israeli, syria syrian sirio, palestine palestinian palestino, egypt egyptian egipcio egipcia,
    morocco moroccan marroqui, algeria algerian argelino argelina, nigeria nigerian, kenya kenyan,
    australia australian australiano australiana, canada canadian canadiense, mexico mexican mexicano mexicana,
    argentina argentine argentinian argentino, brazil brazilian brasileno brasilena, chile chilean chileno chilena,
    colombia colombian colombiano colombiana, peru peruvian peruano peruana, cuba cuban cubano cubana,
    venezuela venezuelan venezolano venezolana, ecuador ecuadorian ecuatoriano ecuatoriana,
    bolivia bolivian boliviano boliviana, uruguay uruguayan uruguayo uruguaya, paraguay paraguayan paraguayo paraguaya,
    catalonia catalan catalana, andalusia andaluz andaluza andalucia, europe european europeo europea,
    asia asian asiatico asiatica, africa african africano africana
""")

# The lists below hold words after translation, in the singular.
DIRECTIONS = words("""
    north south east west southern eastern western northeast northwest southeast southwest upper lower central
""")
# Words that make one place's name into another's.
QUALIFIERS = DIRECTIONS | words("new old little greater inner outer latin equatorial")
# Words that say what kind of body it is, and that writers drop once they have given the name.
GENERIC = words("""
    group holding international industry enterprise system technology communication entertainment record studio
    motor airline airway football club team party company corporation organization agency brand product partner
    associate pharmaceutical electronic network publishing magazine newspaper band store computer software
    channel editorial diario broadcasting platform
""")
CLUB_WORDS = words("football club team afc cd sc ud sd rcd")
# Words that name a body of its own: the Ford Foundation is not Ford.
BODIES = words("""
    foundation university college school institute center hospital museum library press council committee commission
    department ministry office association society federation union bank fund trust laboratory academy government
    board division church airport station award prize youth
""")
# Capitals that make no name: times, measures, figures of the economy and everyday goods.
COMMON_ABBREVIATIONS = words("""
    GMT UTC BST CET EST EDT CST CDT MST PST PDT AM PM KB MB MHz GHz GDP GNP CPI VAT PIB IPC IVA IPO CEO
    TV HDTV PC CD DVD MP3 ID DNA ADN RNA ARN SMS PDA SUV ATM OK ONG NGO DNI
""")
PLACE_KINDS = words("city town village state province republic kingdom island river lake mount ocean sea region")
# Countries and states, which lend their names to cities and rivers: Mexico City is not Mexico.
REGIONS = (
    frozenset(STATE_ABBREVIATIONS.values())
    | frozenset(_COUNTRIES.values())
    | frozenset(NATIONALITIES.values())
    | words("panama guatemala kuwait quebec luxembourg congo niger ohio iowa utah idaho texas jersey")
)
