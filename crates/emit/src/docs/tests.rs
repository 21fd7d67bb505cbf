use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Format::{Html, Markdown};
use super::comment::{first_sentence, is_deprecation};

fn html(comment: &str) -> String {
    Html.comment(comment).replace('\n', "")
}

#[test]
fn lists_tables_and_code_keep_their_shape() {
    let comment = "Do:\n  - one\n    more\n  - two\n\nSo:\n\ta: 1\n\t  b: 2\n\n| x | y |\n|--|--|\n| `p\\|q` | 2 |";
    let expected = "Do:\n\n- one\n  more\n- two\n\nSo:\n\n```\na: 1\n  b: 2\n```\n\n\
                    | x | y |\n|---|---|\n| <code>p\\|q</code> | 2 |";
    assert_eq!(Markdown.comment(comment), expected);
    for part in ["<li>onemore</li>", "<pre><code>a: 1  b: 2</code>", "<td><code>p|q</code></td>"] {
        assert!(html(comment).contains(part), "{part}");
    }
}

#[test]
fn stars_backslashes_and_placeholders_are_text() {
    let comment = r#"Use "*" or "*.a", 2*3*4, __name__, a\.b and <host>:<port>, *not* more"#;
    let expected = r#"<p>Use "*" or "*.a", 2*3*4, __name__, a\.b and &lt;host&gt;:&lt;port&gt;, <em>not</em> more</p>"#;
    assert_eq!(html(comment), expected);
}

#[test]
fn only_web_addresses_are_links() {
    assert_eq!(
        html("(see https://a.test/x_y_(z)), [b](https://b.test) [c](javascript:go()) [d](/d)."),
        "<p>(see <a href=\"https://a.test/x_y_(z)\">https://a.test/x_y_(z)</a>), \
         <a href=\"https://b.test\">b</a> [c](javascript:go()) [d](/d).</p>"
    );
}

#[test]
fn a_summary_is_one_sentence() {
    assert_eq!(first_sentence("A tool, e.g. a\nspade. More."), "A tool, e.g. a spade.");
    assert_eq!(first_sentence("No stop\n\nMore."), "No stop");
}

#[test]
fn a_mention_of_deprecation_is_none() {
    assert!(
        ["Deprecated: go", "Old.\nDEPRECATED.", "Old. Deprecated: go"]
            .into_iter()
            .all(is_deprecation)
    );
    assert!(!["Replaces the deprecated: x", "DeprecatedName is"].into_iter().any(is_deprecation));
}

fn hostile() -> impl Strategy<Value = String> {
    let markup = "<script>,<img src=x onerror=y>,<!--,&lt;,&#60;b>,[a](javascript:b),<javascript:c>,\
                  ![a](https://a.test),[a](https://a.test/<b>),https://a.test/,[a]: javascript:b,[a]";
    let marks =
        "!,|,|-|-|,`,``,```,~~~,\\,\n,\n,\n\n,\r,\t,    , ,- ,10. ,> ,# ,===,*,**,_,a,é,:,(,),\"";
    let pieces: Vec<&str> = markup.split(',').chain(marks.split(',')).collect();
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|all| all.concat())
}

/// What a reader of the Markdown would run, fetch or follow, other than a web link.
fn active_parts(markdown: &str) -> Vec<Event<'_>> {
    let is_active = |event: &Event| match event {
        Event::InlineHtml(tag) => !matches!(&**tag, "<code>" | "</code>"),
        Event::Html(_) | Event::Start(Tag::Image { .. }) => true,
        Event::Start(Tag::Link { dest_url, .. }) => !dest_url.starts_with("https://"),
        _ => false,
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).filter(is_active).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_comment_can_run(comment in hostile()) {
        let markdown = Markdown.comment(&comment);
        prop_assert_eq!(active_parts(&markdown), [], "{}", markdown);
        let html = Html.comment(&comment);
        for part in ["<script", "<img", "<!--", "<b>", "href=\"j"] {
            prop_assert!(!html.contains(part), "{}", html);
        }
    }

    #[test]
    fn no_text_can_break_a_table(text in hostile()) {
        let cells = [Markdown.sentence(&text), Markdown.text(&text), Markdown.cell_code(&text)];
        let table = format!("|a|b|c|d|\n|-|-|-|-|\n| {} | end |\n", cells.join(" | "));
        prop_assert_eq!(active_parts(&table), [], "{}", table);
        let mut texts = Parser::new_ext(&table, Options::ENABLE_TABLES).filter(|event| matches!(event, Event::Text(_)));
        prop_assert_eq!(texts.by_ref().last(), Some(Event::Text("end".into())), "{}", table);
    }
}
