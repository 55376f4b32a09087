//! The words with which people ask for a form of answer.

use crate::prose::Token;
use crate::prose::words::Words;
use aho_corasick::AhoCorasick;
use std::sync::OnceLock;

pub(super) static ANSWERS: Words = Words::new(
    "output outputs report reports response responses reply replies answer answers return returns findings results \
     result reporting readout verdict review summary outcome conclusions write-up writeup assessment analysis hand-off handoff \
     deliverable feedback reasoning diagnosis explanation critique",
);
pub(super) static ANSWERING: Words = Words::new("return report respond reply answer output returning reporting");
pub(super) static FORMS: Words = Words::new(
    "format form structure structured template schema contract layout shape skeleton outline pattern block checklist \
     json jsonl yaml toml xml csv tsv table object array matrix sheet card envelope rubric scorecard \
     scoreboard panel ndjson",
);
pub(super) static FIELD_NOUNS: Words = Words::new(
    "field fields section sections heading headings header headers column columns keys label labels lines parts \
     labelled labeled headed titled sectioned titles tags properties attributes subheadings subheads prefixed markers boxes bullets",
);
/// What an answer is a list of.
pub(super) static ENTRIES: Words = Words::new(
    "finding findings issue issues problem problems bug bugs defect defects violation violations vulnerability risk \
     risks match hit result item entry concern gap recommendation recommendations suggestion failure fault flaw \
     observation discrepancy comment claim",
);
/// Verbs of putting something into words.
pub(super) static TELLING: Words = Words::new(
    "present give provide format structure deliver describe list write record note state summarise summarize lay set \
     organise organize arrange put emit produce fill include show tell send hand document capture label wrap tabulate \
     group split divide break print express render supply share explain shape prefix tag sort grade score rate",
);
/// Verbs of the work itself, whose list says what to look at or to build.
pub(super) static WORKING: Words = Words::new(
    "check review examine inspect look consider cover address focus evaluate assess verify validate ensure judge read \
     search find analyse analyze investigate watch audit compare parse test run apply fix update change edit add make \
     remove rename translate implement build create configure post commit open restructure refactor accept handle \
     match extract do perform determine identify choose pick select define log brief teach ask instruct convert extend \
     fetch load merge query store pass expose import export insert delete replace move enable support",
);
pub(super) static OTHER_PRODUCTS: Words = Words::new(
    "commit commits changelog api endpoint function command script logs pr docstring docstrings frontmatter subagent \
     subagents prompt prompts ticket tickets email readme config configuration request requests component class \
     database adr spec branch memory method webhook",
);
pub(super) static TITLE_WORDS: Words = Words::new(
    "expected required final your the of and to in for each mandatory standard strict exact what how back my you must \
     when done step phase audit verification validation completion evaluation finding requirements spec specification \
     orchestrator caller parent lead present generate provide deliver hand send give me value message respond write up presenting writing",
);

/// In other languages words are inflected, joined or unspaced, so these are found inside words.
pub(super) static FOREIGN_ANSWERS: Stems = Stems::new(
    "antwort melde ausgabe bericht antwoord respuest responde responda informe salida répon rapport \
    respost relatório saída rispost rispond odpowie laporan jawab lời yanıt svar ответ отвеч отчёт отчет вывод 回复 返回 odpově vastau 回覆 回答 输出 輸出 报告 汇报 返答 報告 出力 답 보고 출력",
);
pub(super) static FOREIGN_FORMS: Stems = Stems::new(
    "format formaat struktur structure apartat otsik části estructur estrutur struttur vorlage plantilla modèle \
    rubrik kopjes tabela tabla tabelle tableau tabella colunas sekcj delen voci abschnitt überschrift felder spalten folgt secciones campos columnas así rubriques sections champs titres ainsi seções assim \
    sezioni campi così формат структур шаблон раздел 格式 形式 フォーマット 見出し 項目 结构 模板 表格 字段 欄位 标题 형식 양식 항목 구조 계약",
);
pub(super) static FOREIGN_PRODUCTS: Stems =
    Stems::new("datei fichier archivo arquivo файл 文件 接口 函数 ファイル 関数 파일 함수");
pub(super) static FOREIGN_POINTERS: Stems =
    Stems::new("folgend siguiente suivant seguint seguent следующ 以下 如下 次の 下記 다음 아래");

/// A constant list of parts of words.
pub(super) struct Stems(&'static str, OnceLock<AhoCorasick>);

impl Stems {
    pub(super) const fn new(list: &'static str) -> Self {
        Self(list, OnceLock::new())
    }
}

pub(super) fn has_stem(text: &str, Stems(list, searcher): &Stems) -> bool {
    searcher.get_or_init(|| AhoCorasick::new(list.split_whitespace()).expect("the list is short")).is_match(text)
}

pub(super) fn is_path(token: &Token) -> bool {
    [".md", ".json", ".jsonl", ".txt", ".yaml", ".yml", ".html", ".csv"].iter().any(|end| token.text.ends_with(end))
        || token.code && token.text.ends_with('/')
        || token.is("scratchpad")
}
