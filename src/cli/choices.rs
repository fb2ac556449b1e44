//! Offers the variants of a setting as the values of a flag.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Into<&'static str> + Copy + Send + Sync,
{
    let offers = T::VARIANTS.iter().map(|&it| {
        let help = it.get_documentation().map(str::trim);
        PossibleValue::new(it.into()).help(help.unwrap_or_default())
    });
    PossibleValuesParser::new(offers).map(|name| {
        let mut variants = T::VARIANTS.iter().copied();
        (variants.find(|&it| it.into() == name)).expect("only a variant's name is offered")
    })
}
