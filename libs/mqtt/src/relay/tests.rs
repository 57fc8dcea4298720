use proptest::prelude::*;

use super::*;

fn packet(head: u8, parts: &[&[u8]]) -> Packet {
    Packet { head, body: parts.concat() }
}

fn open(parts: &[&[u8]]) -> Option<(Session, Greeting)> {
    Session::open(packet(0x10, parts), |user| (user == b"u").then(|| "north".parse().unwrap()))
}

#[test]
fn the_id_gets_its_farm_past_a_will_and_a_packet_that_is_cut_short_is_refused() {
    let will = [b"\0\x01t\0\xc8".as_slice(), &[b'w'; 200]].concat();
    let body = |id: &[u8]| [b"\0\x04MQTT\x04\xc6\0\x3c", id, &will, b"\0\x01u\0\x01p"].concat();
    let sent = body(b"\0\x03esp");
    assert_eq!(open(&[&sent]).unwrap().1.connect.body, body(b"\0\x09north:esp"));
    assert!((0..sent.len() - 3).all(|cut| open(&[&sent[..cut]]).is_none()));
}

#[test]
fn a_session_of_version_5_is_kept_only_if_it_asks_to_be() {
    let flags = |flags: u8, properties: &[u8]| {
        let (_, greeting) =
            open(&[b"\0\x04MQTT\x05", &[flags, 0, 60], properties, b"\0\x01a"]).unwrap();
        (greeting.wipe.map(|own| own.body[7]), greeting.connect.body[7])
    };
    let for_a_minute = b"\x05\x11\0\0\0\x3c";
    assert_eq!(flags(0, b"\0"), (None, IS_CLEAN));
    assert_eq!(flags(0, for_a_minute), (None, 0));
    assert_eq!(flags(IS_CLEAN, for_a_minute), (Some(IS_CLEAN), 0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_message_comes_back_as_it_was_sent_and_the_broker_sees_no_blank(
        topic in "(homeassistant/)?[a-z가 \t/]{1,20}",
        payload in any::<Vec<u8>>(),
    ) {
        let (mut session, _) = open(&[b"\0\x04MQTT\x05\x82\0\x3c\0\0\x01a\0\x01u"]).unwrap();
        let sent = packet(0x32, &[&field(topic.as_bytes()).unwrap(), b"\0\x07\0", &payload]);
        let passed = session.to_broker(sent.clone()).unwrap();
        let seen = Rest(&passed.body).text().unwrap();
        prop_assert!(!seen.contains([' ', '\t']) && !seen.starts_with(HOME_ASSISTANT));
        prop_assert_eq!(session.to_client(passed), Some(sent));
    }
}
