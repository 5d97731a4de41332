use std::io::Write;

use super::refusal;
use super::samples::{self, SCHEMA, assert_says};

fn tar_header(path: &str, kind: tar::EntryType, size: u64) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.set_path(path).unwrap();
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header.as_bytes().to_vec()
}

#[test]
fn a_tar_is_refused_by_the_sizes_that_it_declares() {
    use tar::EntryType::{GNULongName, Regular};
    assert_says(&refusal(&tar_header("a/ignored.bin", Regular, 5 << 30)), "limit of 4 GB");
    assert_says(&refusal(&tar_header("generated/a/types.json", Regular, 1 << 30)), "limit of 32 MB");
    assert_says(&refusal(&tar_header("name", GNULongName, 1 << 30)), "limit of 32 MB");
}

#[test]
fn a_wheel_is_refused_by_the_sizes_that_it_declares() {
    let mut wheel = samples::wheel("3.90.0");
    // In the central directory, the unpacked size stands 22 bytes before the name.
    let size = memchr::memmem::rfind(&wheel, b"pulumi_azure_native/kitchen/kettle.py").unwrap() - 22;
    wheel[size..size + 4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_says(&refusal(&wheel), "kettle.py is larger than the limit of 32 MB");
    wheel[size..size + 4].copy_from_slice(&10u32.to_le_bytes());
    assert_says(&refusal(&wheel), "damaged");
}

#[test]
fn a_compression_that_needs_too_much_memory_is_not_called_damaged() {
    for content in [SCHEMA.as_bytes(), &samples::tar(&samples::catalog_files())] {
        // The block header follows the 12 bytes of the stream's: the dictionary's size, then a checksum.
        let mut xz = samples::xz(content);
        xz[16] = 36;
        let checksum = crc32fast::hash(&xz[12..20]);
        xz[20..24].copy_from_slice(&checksum.to_le_bytes());
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.write_all(content).and_then(|()| encoder.flush()).unwrap();
        let mut zstd = encoder.finish().unwrap();
        // The frame's window: 1 GB.
        zstd[5] = 20 << 3;
        for bytes in [xz, zstd] {
            let message = refusal(&bytes);
            assert!(message.contains("limit of 130 MB of memory") && !message.contains("damaged"), "{message}");
        }
    }
}

#[test]
fn nesting_is_limited() {
    for depth in [40, 20_000] {
        let nested =
            format!(r#"{}{{"type": "string"}}{}"#, r#"{"type": "array", "items": "#.repeat(depth), "}".repeat(depth));
        let schema = SCHEMA.replace(r#""tags": {"type": "object"}"#, &format!(r#""tags": {nested}"#));
        assert_says(&refusal(schema.as_bytes()), "nested more than 32 deep");
    }
}

#[test]
fn a_long_chain_of_types_is_no_nesting() {
    let link = |n: usize| {
        format!(
            r##""azure-native:kitchen:T{n}": {{"properties": {{"next": {{"$ref": "#/types/azure-native:kitchen:T{}"}}}}}},"##,
            n + 1
        )
    };
    let chain: String = (0..20_000).map(link).collect();
    let json =
        SCHEMA.replace("kitchen:Missing", "kitchen:T0").replace("\"types\": {", &format!("\"types\": {{{chain}"));
    let store = azx::store::Store::of(&[super::read(json.as_bytes()).unwrap()]).unwrap();
    let kettle = store.newest().unwrap().members("kitchen").unwrap()[0];
    let first = kettle.find("cosy").unwrap().1.ty();
    let last = (0..19_999).fold(first, |ty, _| ty.objects()[0].property("next").unwrap().ty());
    assert_eq!(last.to_string(), "T19999");
}
