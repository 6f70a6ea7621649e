//! A cap on the work and memory of an exact question. It counts, so it is the same on any machine.

/// Why a question was given up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TooLarge {
    Work,
    Memory,
}

#[derive(Debug, Clone)]
pub struct Budget {
    /// In units of about a nanosecond.
    work: u64,
    bytes: usize,
}

impl Budget {
    pub fn new(work: u64, bytes: usize) -> Self {
        Self { work, bytes }
    }

    pub fn work_left(&self) -> u64 {
        self.work
    }

    /// A budget for an attempt that may be abandoned.
    pub fn share(&self, work: u64, bytes: usize) -> Self {
        Self { work: work.min(self.work), bytes: bytes.min(self.bytes) }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), TooLarge> {
        self.work = self.work.checked_sub(work).ok_or(TooLarge::Work)?;
        Ok(())
    }

    /// Checks that this many bytes may be in use at once.
    #[inline]
    pub fn fits(&self, bytes: usize) -> Result<(), TooLarge> {
        if bytes <= self.bytes { Ok(()) } else { Err(TooLarge::Memory) }
    }
}
