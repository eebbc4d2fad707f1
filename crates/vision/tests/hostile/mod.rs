//! Small frames that cost a trusting decoder much.

use flate2::{Compress, Compression, FlushCompress};

/// A zlib stream of zeros, made by repeating one packed mebibyte.
pub fn packed_zeros(mebibytes: usize) -> Vec<u8> {
    let mut block = Vec::with_capacity(1 << 16);
    Compress::new(Compression::best(), false).compress_vec(&vec![0; 1 << 20], &mut block, FlushCompress::Full).unwrap();
    let checksum = (((mebibytes << 20) % 65_521) << 16 | 1) as u32;
    [&[0x78, 0x9c], &block.repeat(mebibytes)[..], &[3, 0], &checksum.to_be_bytes()].concat()
}

/// A grey PNG. Its pixels are whatever `IDAT` among the chunks holds.
pub fn png(side: u32, chunks: &[(&str, &[u8])]) -> Vec<u8> {
    let header = [&side.to_be_bytes()[..], &side.to_be_bytes(), &[8, 0, 0, 0, 0]].concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in [&[("IHDR", &header[..])], chunks, &[("IEND", &[])]].concat() {
        let mut checksum = flate2::Crc::new();
        checksum.update(&[name.as_bytes(), data].concat());
        file.extend(
            [&(data.len() as u32).to_be_bytes(), name.as_bytes(), data, &checksum.sum().to_be_bytes()].concat(),
        );
    }
    file
}

/// Black and 64 pixels square, with a chunk that unpacks to 600 MiB.
pub fn png_with_vast(chunk: &str) -> Vec<u8> {
    let start: &[u8] = if chunk == "iTXt" { b"a\0\x01\0\0\0" } else { b"a\0\0" };
    png(64, &[(chunk, &[start, &packed_zeros(600)].concat()), ("IDAT", &packed_zeros(1))])
}

/// A grey progressive JPEG, each of whose scans after the first says in a few bytes that no block changes.
pub fn jpeg_of_scans(side: u16, scans: u8) -> Vec<u8> {
    let segment = |marker, data: &[u8]| [&[0xff, marker], &(data.len() as u16 + 2).to_be_bytes(), data].concat();
    let one_code = |table, symbol| segment(0xc4, &[&[table, 1][..], &[0; 15], &[symbol]].concat());
    let scan =
        |band: [u8; 3], bits: usize| [segment(0xda, &[&[1, 1, 0], &band[..]].concat()), vec![0; bits.div_ceil(8)]];
    let (blocks, side) = (usize::from(side / 8).pow(2), side.to_be_bytes());
    let runs = 15 * blocks.div_ceil(1 << 14);
    // Each band of coefficients is sent one bit at a time, in up to 14 scans.
    let width = 63 / (scans - 1).div_ceil(14);
    let refine = |place: u8| {
        let (first, bit) = (1 + place / 14 * width, 13 - place % 14);
        scan([first, first + width - 1, ((bit + 1) % 14) << 4 | bit], runs)
    };
    [
        vec![0xff, 0xd8],
        segment(0xdb, &[&[0][..], &[1; 64]].concat()),
        segment(0xc2, &[&[8][..], &side, &side, &[1, 1, 0x11, 0]].concat()),
        one_code(0x00, 0),
        one_code(0x10, 0xe0),
        scan([0, 0, 0], blocks).concat(),
        (0..scans - 1).flat_map(refine).flatten().collect(),
        vec![0xff, 0xd9],
    ]
    .concat()
}
