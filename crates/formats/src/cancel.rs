//! Lets a reader give up once nobody waits for its result.

use std::cell::RefCell;

use crate::table::{Result, TableError};

thread_local! {
    static IS_CANCELLED: RefCell<Option<Box<dyn Fn() -> bool>>> = const { RefCell::new(None) };
}

/// Runs `work`, in which every reader fails from the moment that `is_cancelled` holds.
pub fn when<T>(is_cancelled: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    IS_CANCELLED.set(Some(Box::new(is_cancelled)));
    let result = work();
    IS_CANCELLED.take();
    result
}

/// For each turn of a loop whose length a file decides.
pub fn check() -> Result<()> {
    let is_cancelled = IS_CANCELLED.with_borrow(|ask| ask.as_ref().is_some_and(|ask| ask()));
    if is_cancelled { Err(TableError::Cancelled) } else { Ok(()) }
}
