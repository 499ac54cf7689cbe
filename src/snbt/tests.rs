use proptest::prelude::*;

use super::*;

#[test]
fn every_form_of_a_value_has_the_games_meaning() {
    for (typed, meant) in [
        ("0x10", "16"),
        ("0XcAFe", "51966"),
        ("0xFFFFFFFF", "-1"),
        ("0x11b", "283"),
        ("0x11ub", "17b"),
        ("-0x11sb", "-17b"),
        ("0b", "0b"),
        ("0b101", "5"),
        ("0b1_0L", "2L"),
        ("0b11b", "3b"),
        ("1_0", "10"),
        ("1__000s", "1000s"),
        ("5i", "5"),
        ("+5I", "5"),
        ("007", "7"),
        ("240ub", "-16b"),
        ("-16sb", "-16b"),
        ("7ss", "7s"),
        ("18446744073709551615uL", "-1L"),
        ("-9223372036854775808l", "-9223372036854775808L"),
        (".5", "0.5d"),
        ("1.", "1.0d"),
        ("1_2.3_4f", "12.34f"),
        ("1.2E+3", "1200.0d"),
        ("3d", "3.0d"),
        ("TRUE", "1b"),
        ("bool(5)", "1b"),
        ("bool( 0.0f )", "0b"),
        ("bool(bool(true))", "1b"),
        ("uuid('f81d4fae-7dec-11d0-a765-00a0c91e6bf6')", "[I;-132296786,2112623056,-1486552928,-920753162]"),
        ("uuid(0-0-0-0-1)", "[I;0,0,0,1]"),
        ("[B; 1, 0xFF, true]", "[B;1b,-1b,1b]"),
        ("[ I ; 1b, 2s, 3, ]", "[I;1,2,3]"),
        ("[L;3000000000]", "[L;3000000000L]"),
        ("[1, a, {b:2}, [3]]", r#"[1,"a",{b:2},[3]]"#),
        ("[{'':1}]", r#"[{"":1}]"#),
        (r"'\b\f\n\r\s\t\x41\u00e9\U0001F600\ud83d\ude00\N{Snowman}'", r#""\u0008\u000c\u000a\u000d \u0009Aé😀😀☃""#),
        ("1st", r#""1st""#),
        ("1.21.5", r#""1.21.5""#),
        ("-inf", r#""-inf""#),
    ] {
        assert_eq!(parse_value(typed).map(|value| write_value(&value)).as_deref(), Ok(meant), "{typed}");
    }
}

#[test]
fn a_mixed_list_is_stored_as_the_game_stores_it() {
    let stored: Fields = fastsnbt::from_str(r#"{a:[{"":1},{"":"x"},{b:2}]}"#).unwrap();
    assert_eq!(parse("{a:[1,x,{b:2}]}").unwrap(), stored);
}

#[test]
fn takes_what_the_game_copies() {
    let spaced = r#"{ is_waxed: true, true: 'a,\n"b"', Items: [ {Slot: 0b, id: infested_stone}, ], at: [I; 1, -2] }"#;
    let expected = r#"{Items:[{Slot:0b,id:"infested_stone"}],at:[I;1,-2],is_waxed:1b,true:"a,\u000a\"b\""}"#;
    assert_eq!(write(&parse(spaced).unwrap()), expected);
}

#[test]
fn agrees_with_fastsnbt_and_reads_back_what_it_writes() {
    let text = r#"{a:[],b:{},c:[[1s],[2s]],d:0.1f,e:1e300d,f:[B;1b],g:[L;-5l],h:"\\é",i:-.5,j:"","k k":[I;]}"#;
    let data = parse(text).unwrap();
    assert_eq!(data, fastsnbt::from_str::<Fields>(text).unwrap());
    assert_eq!(parse(&write(&data)).unwrap(), data);
    let nested = parse(&format!("{{outer:[{text},1]}}")).unwrap();
    assert_eq!(pretty(&nested)[..4], ["{", "  outer: [", "    {", "      a: [],"]);
    assert_eq!(parse(&pretty(&nested).join("\n")).unwrap(), nested);
}

#[test]
fn a_mistake_is_pointed_at() {
    for (text, at) in [("{a:1 2}", 5), ("{a 1}", 3), ("{a:[B;300]}", 6), (r"{a:'\q'}", 5), ("{}é", 2), ("{a:[I;x]}", 6)]
    {
        assert_eq!(parse(text).unwrap_err().span.start, at, "{text}");
    }
}

#[test]
fn a_bad_number_is_never_a_string() {
    let numbers = ["300b", "3000000000", "-1ub", "-0x1", "0x", "0xG", "0b12", "1_", "0x_1", "1_.5", "1e39f", "1e999"];
    let others = ["bool(a)", "bool()", "uuid(1)", "max(1)", r"'\ud83d'", r"'\x+1'", r"'\UFFFFFFFF'", r"'\N{no such}'"];
    for text in numbers.iter().chain(&others) {
        assert!(parse_value(text).is_err(), "{text}");
    }
}

#[test]
fn length_and_nesting_are_limited() {
    assert!(parse(&format!("{{a:\"{}\"}}", "x".repeat(65_535))).is_ok());
    assert!(parse(&format!("{{a:\"{}\"}}", "é".repeat(32_768))).is_err());
    for opener in ["[", "{a:", "bool("] {
        assert!(parse_value(&opener.repeat(100_000)).unwrap_err().message.contains("nest"));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn any_text_is_refused_or_reads_back(text in r#"([\[\]{}(),:;'"\\ é]|[01_.ebxusfBIN-]{1,4}|bool\(|'':){0,10}"#) {
        match parse_value(&text) {
            Ok(value) => prop_assert_eq!(parse_value(&write_value(&value)), Ok(value)),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }
}
