"""Other forms of given names. Every word is folded."""


def table(text: str) -> dict[str, tuple[str, ...]]:
    """Reads entries such as "william bill will", parted by commas: each variant, with what it stands for."""
    meanings: dict[str, tuple[str, ...]] = {}
    for entry in text.split(","):
        meaning, *variants = entry.split()
        for variant in variants:
            meanings[variant] = (*meanings.get(variant, ()), meaning)
    return meanings


# A nickname and the full names that it stands for. An underscore joins the words of a compound name.
NICKNAMES = table("""
    abigail abby, abraham abe, alan al, albert al bert bertie, alexander alex alec sandy sasha, alexandra alex sasha,
    alfred al alf alfie fred, amanda mandy, andrew andy drew, angela angie, ann annie, anne annie, anthony tony,
    archibald archie, arnold arnie, arthur art artie, barbara barb babs, benjamin ben benny benji bibi, bernard bernie,
    bradley brad, calvin cal, catherine cathy kate katie cate kitty, charles charlie chuck chas, chester chet,
    christina chris tina, christine chris chrissie, christopher chris kit, clifford cliff, clinton clint,
    cynthia cindy, daniel dan danny dani, david dave davy, deborah debbie deb, dennis denny, dominic dom,
    donald don donnie, dorothy dot dottie, douglas doug, edmund ed eddie ted, edward ed eddie eddy ted teddy ned,
    edwin ed eddie, eleanor ellie nell, elizabeth liz lizzie beth betty betsy eliza libby bess, eugene gene,
    florence flo, frances fran, francis frank, franklin frank, frederick fred freddie freddy, gabriel gabe gabi,
    gabrielle gabby, geoffrey geoff, gerald gerry jerry, gerard gerry, gilbert gil, gregory greg, harold hal harry,
    henry hank harry hal, herbert herb bert, howard howie, isaac ike, jacob jake, jacqueline jackie,
    james jim jimmy jimmie jamie, janet jan, jeffrey jeff, jennifer jen jenny jennie, jerome jerry, jessica jess,
    john jack johnny johnnie, jonathan jon jonny, joseph joe joey, josephine jo josie, joshua josh, judith judy,
    katherine kathy kate katie kitty, kathleen kathy kate, kathryn kathy kate katie, kenneth ken kenny, kimberly kim,
    konstantinos kostas, dimitrios dimitris, georgios giorgos, ioannis giannis, nikolaos nikos, ekaterini katerina,
    laurence larry, lawrence larry, leonard len lenny leo, lewis lew, louis lou, margaret maggie meg peggy marge madge,
    martin marty, mary molly polly, matthew matt, maxwell max, melvin mel, michael mike mick mickey mikey,
    mitchell mitch, nathan nate, nathaniel nat nate, newton newt, nicholas nick nicky, norman norm, oliver ollie,
    pamela pam, patricia pat patty patsy trish tricia, patrick pat paddy, penelope penny, peter pete, philip phil,
    phillip phil, randall randy, randolph randy, raymond ray, rebecca becky becca, reginald reg reggie,
    richard dick rick ricky rich richie, robert bob bobby rob robbie, roderick rod, rodney rod, ronald ron ronnie,
    rudolph rudy, russell russ, samantha sam, samuel sam sammy, sandra sandy, sarah sally, sidney sid, stanley stan,
    stephanie steph, stephen steve stevie, steven steve stevie, stuart stu, susan sue susie, terence terry,
    theodore ted teddy theo, theresa terry tess, thomas tom tommy, timothy tim timmy, tobias toby, valerie val,
    victor vic, victoria vicky vicki, vincent vince vinnie, virginia ginny, walter walt wally, wesley wes,
    william bill billy will willie willy wm, zachary zach zack,
    alberto beto, alejandro alex, alfonso poncho fonsi, antonia toni, antonio toni tono, asuncion asun, beatriz bea,
    carlos carlitos, carmen menchu, concepcion concha conchita conchi, consuelo chelo, cristina cris,
    dolores lola loli lolita, eduardo edu lalo, encarnacion encarna, enrique quique kike, ernesto neto,
    federico fede, fernando fer nando, francisca paca paqui paquita, francisco paco pancho curro fran kiko fco,
    graciela chela, gregorio goyo, guadalupe lupe lupita, guillermo memo guille, ignacio nacho inaki,
    inmaculada inma, isabel isa chabela, javier javi, jesus chus chucho chuy, joaquin quino ximo, jose pepe pepito,
    josefa pepa pepita, juan juanito, luis lucho, manuel manolo manu, mercedes merche meche, montserrat montse,
    pilar pili, rafael rafa, ramon moncho, roberto beto, rosario charo chayo, salvador salva chava, santiago santi,
    sebastian sebas, teresa tere, vicente chente,
    jose_maria chema txema, jose_miguel josemi, juan_manuel juanma, juan_jose juanjo, juan_francisco juanfran,
    maria_isabel maribel, maria_luisa marisa, maria_teresa maite, maria_soledad marisol
""")

# The English for Spanish given names. Monarchs and popes have theirs translated: Juan Pablo II is John Paul II.
REGNAL_NAMES = {
    spanish: english[0]
    for spanish, english in table("""
        albert alberto, alexander alejandro, anne ana, baldwin balduino, benedict benedicto, catherine catalina,
        charles carlos, christian cristian, clement clemente, constantine constantino, edward eduardo,
        elizabeth isabel, ferdinand fernando, francis francisco, frederick federico, george jorge, gregory gregorio,
        gustav gustavo, henry enrique, innocent inocencio, james jacobo jaime, john juan, joseph jose, julius julio,
        leo leon, leopold leopoldo, louis luis, margaret margarita, mary maria, michael miguel, paul pablo,
        peter pedro, philip felipe, pius pio, richard ricardo, robert roberto, sixtus sixto, stephen esteban,
        urban urbano, william guillermo
    """).items()
}
