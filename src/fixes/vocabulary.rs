//! The words that tell what a commit did.

/// What a word or a two-word phrase suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Says outright that something was mended.
    Fix,
    /// Says so only as the verb of its clause: "correct the offset", but not "the correct offset".
    Mend,
    /// A verb that mends only if a problem follows, since programs resolve names too.
    Solve,
    /// A program's misbehaviour.
    Harm,
    /// "Bug", which some projects call every ticket.
    Bug,
    /// Something was wrong, be it code or prose.
    Wrong,
    /// Common in fixes, but elsewhere too.
    Trouble,
    /// Says that it now works as it should.
    Rightly,
    /// A verb that keeps something from happening.
    Guard,
    /// Introduces a consequence or the former behaviour.
    Cause,
    /// Upkeep, wherever it stands.
    Chore,
    /// Upkeep only at the end of a noun phrase: "fix the comment", but not "fix comment parsing".
    Aside,
    /// As `Aside`, unless a noun qualifies it: "fix formatting", but not "fix date formatting".
    Surface,
    /// A verb that brings something new.
    Feature,
    /// A verb that rearranges.
    Tidy,
    /// A verb that takes something out.
    Drop,
    /// Speaks of the review of the change itself.
    Review,
    /// Names a tracker, before a number.
    Tracker,
    /// A ticket's number or address.
    Ticket,
    /// Denies or puts off the next word.
    Not,
    /// Joins two clauses.
    And,
    /// A preposition that says where.
    Place,
    /// Starts the circumstances, which no longer say what was changed.
    When,
    /// Starts a condition.
    If,
    /// An article or the like.
    Article,
    /// Says nothing about what was changed.
    Filler,
    /// A technical term whose first word would mislead.
    Term,
    /// Any other word.
    Other,
}

/// The words of each sense. `*` adds a word's regular endings, and `+` joins the two words of a phrase.
pub const WORDS: &[(Sense, &str)] = &[
    (
        Sense::Fix,
        "fix* bugfix* bug+fix bug+fixes bug+fixed bugs+fixed hot+fix hotfix* quickfix refix workaround* work+around \
         works+around worked+around unbreak* \
         behoben behebe behebt beheben behebung fehlerbehebung fehlerbehebungen korrigiert korrigiere korrigieren \
         korrektur gefixt repariert corrige corriger corrigé corrigée corrigés corrigées correctif répare réparé \
         réparer corrigido corrigida corrigidos corrigidas corrigir corrigindo corrigi corrija correção correções \
         correcao conserta consertado consertar consertando corregido corregida corregidos corregidas corregir \
         corrigiendo corrigió corregí corrijo corrección correccion correcciones arregla arreglado arreglada \
         arreglados arreglar arreglando arreglo arreglos soluciona solucionado solucionar solucionando",
    ),
    (Sense::Mend, "correct corrects corrected correcting correction* repair* solved rectify mend* fixup fixups"),
    (
        Sense::Solve,
        "resolve* solve solves solving address addresses addressed addressing cure* plug résout résolu résoudre resuelve resuelto resolvido",
    ),
    (
        Sense::Harm,
        "crash* segfault* segv sigsegv segmentation+fault npe* nullpointer null+pointer null+ptr null+deref \
         null+dereference deadlock* livelock* lockup* hang hangs hung hanging leak* memleak* oops panics panicking \
         regression* regressed corrupt* corruption* overflow* underflow* overrun* race races racy after+free \
         double+free by+one by+1 of+bounds infinite+loop infinite+loops endless+loop infinite+recursion by+zero \
          vulnerability vulnerabilities cve xss redos data+loss glitch* false+positive \
         false+positives false+negative false+negatives breakage unhandled uncaught core+dump coredump bsod freezes \
         assertion+failure null+check null+checks sql+injection kmemleak toctou \
         uaf oob absturz abstürze speicherleck plantage bogue travamento vazamento",
    ),
    (Sense::Bug, "bug bugs buglet* defect*"),
    (
        Sense::Wrong,
        "wrong wrongly incorrect incorrectly broken broke buggy bogus erroneous erroneously mistake* mistakenly \
         accidental accidentally inadvertently improper improperly faulty forgot forgotten messed+up oversight \
         thinko not+work not+working doesn't+work didn't+work can't+work won't+work never+worked mismatch* \
         miscalculation clobber* unintended unintentionally not+properly not+correctly stopped+working stops+working \
         never+called misplaced inverted screwed+up falsch falsche falscher falsches incorrecto incorrecta incorreto incorreta",
    ),
    (
        Sense::Trouble,
        "uninitialized uninitialised \
         fail* failure* error* problem* issue issues missing missed invalid exception* stale bad unexpected \
         unexpectedly spurious breaking null nil undefined stuck lost inconsistent malformed edge+case corner+case \
         dereference* unable freeze dangling unbalanced silently wasn't non+existing nonexistent non+existent \
         harmful garbage panic too+early too+late too+soon too+long too+short too+small too+big too+large too+many \
         too+wide lose loses losing flicker* complain* misbehave* unreliable unstable instability illegal hazard \
         truncated overwritten not+found not+set not+being not+always weren't didn't did+not thrown dies couldn't \
         could+not fehler erreur erreurs problème erro erros errores fallo falha problema",
    ),
    (Sense::Rightly, "correctly properly proper now+works should+now work+again works+again"),
    (
        Sense::Guard,
        "avoid* prevent* don't dont do+not never ensure* make+sure guard* handle* catch check* restore* stop honor \
         honour respect preserve reject escape ignore should+not shouldn't must+not bail disallow* treat tolerate \
         propagate account+for fall+back unlock free",
    ),
    (
        Sense::Cause,
        "cause* otherwise without+this lead+to leads+to led+to result+in results+in resulted+in resulting+in end+up \
         ends+up introduced+in introduced+by instead+we bisect* symptom* trigger* due+to leading+to was+being \
         were+being supposed+to can't occur* happen* turns+out reproduce* reported however",
    ),
    (
        Sense::Chore,
        "typo* tpyo line+endings spelling misspelling* misspelled misspelt grammar grammatical wording punctuation \
         lint* linter* eslint jshint jslint tslint pylint flake8 pep8 rubocop clippy rustfmt gofmt fmt prettier \
         checkstyle checkpatch sparse+warning sparse+warnings coding+style code+style codestyle cosmetic \
         javadoc* jsdoc* rdoc rustdoc docstring* docblock* kerneldoc doxygen documentation readme changelog* \
         change+log release+notes copyright ci travis appveyor circleci jenkins github+actions flaky flakey \
         flakiness flake* testsuite testcase* test+case test+cases unittest* regression+test regression+tests e2e \
         rspec compiler+warning compiler+warnings 80+characters merge+conflict merge+conflicts nit nits broken+link \
         broken+links dead+link dead+links mypy spotbugs findbugs pytest pre+commit stylecheck code+formatting \
         type+annotation type+annotations speling type+hint type+hints doc+link doc+links \
         tippfehler rechtschreibung schreibfehler dokumentation coquille coquilles de+frappe orthographe errata \
         erratas ortografía ortografia tipográfico tipográficos digitação documentación documentação",
    ),
    (
        Sense::Aside,
        "test tests testing spec specs doc docs comment comments build builds warning \
         warnings example examples guide guides tutorial license licence coverage benchmark* bench makefile rebase \
         deprecation* changes+entry readability sentence faq teste testes prueba pruebas comentario comentarios comentário kommentar commentaire",
    ),
    (
        Sense::Surface,
        "style styles formatting indentation indent trailing+whitespace whitespace* white+space spacing manual description naming \
         translation* workflow* badge* annotation* typing",
    ),
    (
        Sense::Feature,
        "add* implement* introduce* support* allow* enable* create* provide* expose* new initial feature* extend* \
         offer* import export*",
    ),
    (
        Sense::Tidy,
        "refactor* rename* cleanup* clean* clean+up tidy simplify simplified simplifies move* extract* bump* \
         upgrade* update* document documents documented clarify reword* reformat* format deprecate* optimize* \
         optimise* speed+up convert* migrate* release prepare split reorganize* restructure* polish* remove+unused \
         removed+unused drop+unused remove+dead improve* unify consolidate* mention* explain* note replace* switch* \
         rewrite rework* relocate* reduce* streamline* get+rid factor+out",
    ),
    (Sense::Drop, "remove* drop* delete* revert* rm undo"),
    (
        Sense::Review,
        "review reviews reviewer* feedback suggestion* copilot pr+comments request+finding \
         code+review",
    ),
    (Sense::Tracker, "pr bz gh bugzilla ticket rdar debbugs"),
    (Sense::Not, "not no doesn't won't cannot will+be todo"),
    (Sense::And, "and also plus but"),
    (Sense::Place, "in for on at to from under across about around into"),
    (Sense::When, "where which that with without because by of so since as"),
    (Sense::If, "when while if unless until after before during"),
    (
        Sense::Term,
        "error+message error+messages error+code error+codes error+page error+type error+types error+reporting \
         bug+report bug+reports bug+tracker issue+tracker issue+template crash+report crash+reports crash+reporting \
         crash+dump leak+detection leak+detector race+detector overflow+menu exception+class line+break line+breaks \
         breaking+change breaking+changes mypy+plugin eslint+plugin pytest+plugin low+hanging",
    ),
    (Sense::Article, "a an the its their el los las le la les der die das"),
    (
        Sense::Filler,
        "this it i we some more minor small little tiny quick few several various another other again up last final \
         further misc trivial stuff things try trying attempt should patch commit change my wip",
    ),
];

/// Words before which "fixed" is an adjective, if another noun follows.
pub const FIXED_THINGS: &[&str] = &["size", "width", "length", "point", "height", "rate", "number", "set", "array"];

/// Words that, after `@`, only document code.
pub const DOC_TAGS: &[&str] =
    &["see", "link", "param", "return", "throws", "since", "author", "override", "deprecated"];
