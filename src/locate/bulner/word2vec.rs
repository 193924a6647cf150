//! Reading a table of word vectors in word2vec's text or binary format.

use std::io::{self, BufRead, Read};

use bstr::ByteSlice;
use foldhash::HashMap;

use crate::locate::past::Lexicon;
use crate::locate::vectors::{Matrix, normalise};
use crate::locate::words::Splitter;

const MOST_DIMENSIONS: usize = 4096;
/// No entry is longer; a file of another kind is refused without being read to its end.
const LONGEST_ENTRY: u64 = 1 << 20;

/// How a table stores its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// In decimal, a word to a line.
    Text,
    /// As little-endian 32-bit floats.
    Binary,
}

/// Why a table cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The first line is not word2vec's.
    #[error("line 1 must give the number of words and of dimensions (at most {MOST_DIMENSIONS}), as in `50000 200`")]
    Header,
    /// An entry is malformed or missing.
    #[error("entry {number} of {count} is not a word and {dimensions} finite numbers")]
    Entry {
        /// Which, counted from 1.
        number: usize,
        /// How many the first line promises.
        count: usize,
        /// How many numbers each should have.
        dimensions: usize,
    },
    /// It would contribute nothing.
    #[error("it has none of the words of the reports")]
    Unrelated,
}

/// Vectors of length 1, by term.
#[derive(Clone, Debug)]
pub struct Table {
    dimensions: usize,
    vectors: HashMap<String, Vec<f32>>,
}

impl Table {
    /// Keeps the vectors of the wanted terms. Of words with one stem, the first and so most frequent counts.
    pub fn read(mut input: impl BufRead, encoding: Encoding, wanted: &Lexicon) -> Result<Self, TableError> {
        let mut entry = Vec::new();
        read_until(&mut input, b'\n', &mut entry)?;
        let header = entry.to_str_lossy();
        let header: Vec<_> = header.trim_start_matches('\u{feff}').split_whitespace().map(str::parse).collect();
        let &[Ok(count), Ok(dimensions @ 1..=MOST_DIMENSIONS)] = header.as_slice() else {
            return Err(TableError::Header);
        };
        let (mut vectors, mut vector) = (HashMap::default(), Vec::new());
        let splitter = Splitter::default();
        for number in 1..=count {
            let word = read_entry(&mut input, encoding, dimensions, &mut entry, &mut vector)?;
            if vector.len() != dimensions || !vector.iter().all(|value| value.is_finite()) {
                return Err(TableError::Entry { number, count, dimensions });
            }
            if let Some(term) = splitter.sole_term(&word).filter(|term| wanted.id(term).is_some()) {
                normalise(&mut vector);
                vectors.entry(term).or_insert_with(|| vector.clone());
            }
        }
        if vectors.is_empty() { Err(TableError::Unrelated) } else { Ok(Self { dimensions, vectors }) }
    }

    /// A row for each term of the lexicon; zero where the table has none.
    pub fn vectors(&self, lexicon: &Lexicon) -> Matrix {
        let mut matrix = Matrix::zeros(lexicon.terms.len(), self.dimensions);
        for (row, term) in matrix.rows_mut().zip(&lexicon.terms) {
            if let Some(vector) = self.vectors.get(term) {
                row.copy_from_slice(vector);
            }
        }
        matrix
    }
}

fn read_until(input: &mut impl BufRead, end: u8, buffer: &mut Vec<u8>) -> io::Result<()> {
    buffer.clear();
    input.take(LONGEST_ENTRY).read_until(end, buffer).map(drop)
}

/// Returns the entry's word, and leaves whatever numbers it has in `vector`.
fn read_entry(
    input: &mut impl BufRead,
    encoding: Encoding,
    dimensions: usize,
    buffer: &mut Vec<u8>,
    vector: &mut Vec<f32>,
) -> io::Result<Vec<u8>> {
    vector.clear();
    if encoding == Encoding::Text {
        read_until(input, b'\n', buffer)?;
        let mut fields = buffer.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        let word = fields.next().unwrap_or_default().to_vec();
        vector.extend(fields.map(|field| field.to_str_lossy().parse().unwrap_or(f32::NAN)));
        return Ok(word);
    }
    read_until(input, b' ', buffer)?;
    let word = buffer.trim_ascii().to_vec();
    buffer.clear();
    input.take(4 * dimensions as u64).read_to_end(buffer)?;
    vector.extend(buffer.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
    Ok(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(table: &[u8], encoding: Encoding) -> Result<Vec<f32>, String> {
        let mut lexicon = Lexicon::default();
        lexicon.read(b"closing socket");
        let table = Table::read(table, encoding, &lexicon).map_err(|error| error.to_string())?;
        Ok(table.vectors(&lexicon).rows().flatten().copied().collect())
    }

    #[test]
    fn both_encodings_give_the_first_vector_of_each_stem() {
        let mut binary = b"3 2\n".to_vec();
        for (word, vector) in [("closed ", [3f32, 4.0]), ("other ", [1.0, 1.0]), ("close ", [1.0, 0.0])] {
            binary.extend(word.bytes().chain(vector.into_iter().flat_map(f32::to_le_bytes)).chain([b'\n']));
        }
        let text = "\u{feff}3 2\r\nclosed 3 4\r\nother 1 1\r\nclose 1 0";
        assert_eq!(read(&binary, Encoding::Binary), Ok(vec![0.6, 0.8, 0.0, 0.0]));
        assert_eq!(read(text.as_bytes(), Encoding::Text), Ok(vec![0.6, 0.8, 0.0, 0.0]));
    }

    #[test]
    fn a_bad_table_is_refused_with_the_place() {
        for (table, message) in [
            ("close 1 0", "line 1 must"),
            ("2 2\nclose 1 0\nopen 1 x", "entry 2 of 2"),
            ("2 2\nclose 1 0\n", "entry 2 of 2"),
            ("1 2\nopen 1 0", "none of the words"),
        ] {
            assert!(read(table.as_bytes(), Encoding::Text).unwrap_err().contains(message), "{table}");
        }
    }
}
