//! Reads tensors from the int8 file, each checked against the size that the model needs.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use bytemuck::Pod;

use crate::file::{Tensor, read_header};
use crate::invalid;

pub struct Weights {
    file: File,
    tensors: HashMap<String, (u64, Tensor)>,
}

/// A weight is its byte times its row's scale.
pub struct Quantised {
    pub scales: Vec<f32>,
    pub sums: Vec<i32>,
    pub rows: Vec<i8>,
}

impl Weights {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let (mut place, listed) = read_header(&mut file)?;
        let mut tensors = HashMap::new();
        for tensor in listed {
            let start = place;
            place += tensor.length() as u64;
            tensors.insert(tensor.name.clone(), (start, tensor));
        }
        if file.metadata()?.len() != place {
            return Err(invalid("it is not as long as its header says"));
        }
        Ok(Self { file, tensors })
    }

    pub fn floats(&self, name: &str, count: usize) -> io::Result<Vec<f32>> {
        self.read(self.find(name, |tensor| !tensor.is_quantised && tensor.length() == count * 4)?, count)
    }

    /// With its rows and columns exchanged.
    pub fn transposed(&self, name: &str, rows: usize, columns: usize) -> io::Result<Vec<f32>> {
        let values = self.floats(name, rows * columns)?;
        Ok((0..values.len()).map(|index| values[index % rows * columns + index / rows]).collect())
    }

    pub fn quantised(&self, name: &str, rows: usize, columns: usize) -> io::Result<Quantised> {
        let fits =
            |tensor: &Tensor| tensor.is_quantised && (tensor.rows, tensor.length()) == (rows, rows * (8 + columns));
        let (start, list) = (self.find(name, fits)?, rows as u64 * 4);
        Ok(Quantised {
            scales: self.read(start, rows)?,
            sums: self.read(start + list, rows)?,
            rows: self.read(start + 2 * list, rows * columns)?,
        })
    }

    fn find(&self, name: &str, fits: impl Fn(&Tensor) -> bool) -> io::Result<u64> {
        let found = self.tensors.get(name).filter(|(_, tensor)| fits(tensor));
        found.map(|(start, _)| *start).ok_or_else(|| invalid(format!("it has no {name} of the right size")))
    }

    fn read<T: Pod>(&self, start: u64, count: usize) -> io::Result<Vec<T>> {
        let mut values = vec![T::zeroed(); count];
        self.file.read_exact_at(bytemuck::cast_slice_mut(&mut values), start)?;
        Ok(values)
    }
}
