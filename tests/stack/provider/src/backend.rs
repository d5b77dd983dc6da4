//! What differs between the two providers: the requests that they make.

use anyhow::Result;

use crate::contract::Kind;
use crate::value::Object;

pub trait Backend: Send + Sync + 'static {
    fn configure(&self, config: &Object) -> Result<()>;

    /// Creates the object (`prior` is `None`) or updates it. `state` starts as the plan and holds what is known so
    /// far, also after an error: an object that failed half-way through its creation is saved as tainted.
    fn write(&self, kind: &Kind, prior: Option<&Object>, state: &mut Object) -> Result<()>;

    /// `None` if the object is gone.
    fn read(&self, kind: &Kind, state: &Object) -> Result<Option<Object>>;

    fn delete(&self, kind: &Kind, state: &Object) -> Result<()>;

    /// The attribute that an import ID goes into.
    fn identifier(&self) -> &'static str;

    /// Whether Terraform forgives a result that differs from the plan, as it does for the older plugin SDK.
    /// The difference then shows in the next plan.
    fn is_legacy(&self) -> bool;

    /// Reads a data source.
    fn look_up(&self, kind: &Kind, config: &Object) -> Result<Object>;
}
