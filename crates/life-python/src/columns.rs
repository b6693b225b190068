//! Agents, and counts and measures over time, as named columns of numbers.

use std::num::NonZeroU64;

use life_sim::{Diagnostic, Interrupt, Population, Simulation, Type, Value};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// It reaches Python as its name, the name of a NumPy type, and eight bytes for each value.
pub(crate) struct Column {
    name: String,
    dtype: &'static str,
    bytes: Vec<u8>,
}

impl Column {
    fn new(name: impl Into<String>, dtype: &'static str) -> Self {
        Self { name: name.into(), dtype, bytes: Vec::new() }
    }

    fn push_number(&mut self, number: Option<f64>) {
        self.bytes.extend(number.unwrap_or(f64::NAN).to_ne_bytes());
    }

    fn push_count(&mut self, count: impl TryInto<i64>) -> Result<(), Diagnostic> {
        let count = count.try_into().map_err(|_| {
            Diagnostic::error(format!("`{}` passes 2^63, which is more than a NumPy integer holds", self.name))
                .with_help("use `step`, and read `generation`, `population` and `measures`")
        })?;
        self.bytes.extend(count.to_ne_bytes());
        Ok(())
    }
}

impl<'py> IntoPyObject<'py> for Column {
    type Target = pyo3::types::PyTuple;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (self.name, self.dtype, PyBytes::new(py, &self.bytes)).into_pyobject(py)
    }
}

/// The agents of one species. Whatever its column's type, a value comes as a float, and NaN stands for nobody.
pub(crate) fn of_species(population: &Population, species: usize) -> Vec<Column> {
    let mut columns = vec![Column::new("id", "int64")];
    columns.extend(["x", "y", "heading"].map(|name| Column::new(name, "float64")));
    let variables = population.columns(species);
    for variable in variables {
        match variable.ty {
            Type::Cell => {
                columns.extend(["x", "y"].map(|it| Column::new(format!("{}.{it}", variable.name), "float64")))
            }
            Type::Truth => columns.push(Column::new(&variable.name, "bool")),
            _ => columns.push(Column::new(&variable.name, "float64")),
        }
    }
    let mut numbers = Vec::new();
    for (row, agent) in population.agents_of(species).enumerate() {
        numbers.extend([agent.id as f64, agent.pose.x, agent.pose.y, agent.pose.heading].map(Some));
        for (variable, value) in variables.iter().zip(population.values(species, row)) {
            match value {
                Value::Number(number) => numbers.push(Some(number)),
                Value::Truth(truth) => numbers.push(Some(truth.into())),
                Value::Agent(agent) => numbers.push(Some(agent.id as f64)),
                Value::Cell(cell) => numbers.extend([Some(cell.x as f64), Some(cell.y as f64)]),
                _ if variable.ty == Type::Cell => numbers.extend([None; 2]),
                _ => numbers.push(None),
            }
        }
        columns.iter_mut().zip(numbers.drain(..)).for_each(|(column, number)| column.push_number(number));
    }
    columns
}

/// The value of each measure. The fault of any is an error, as it is for `life run`.
pub(crate) fn measures(
    simulation: &Simulation,
    interrupt: &Interrupt,
) -> Result<Vec<(String, Option<f64>)>, Diagnostic> {
    let (measures, faults) = simulation.measures(interrupt);
    faults.into_iter().next().map_or_else(|| Ok(measures.into_iter().map(|it| (it.name, it.value)).collect()), Err)
}

/// Steps on, and gives the rows and columns of `life run --stats`. Counts are integers, and measures floats.
pub(crate) fn record(
    simulation: &mut Simulation,
    generations: u64,
    every: NonZeroU64,
    interrupt: &Interrupt,
) -> Result<Vec<Column>, Diagnostic> {
    let (names, counted) = (simulation.stats_columns(), 1 + simulation.shown_counts().len());
    let column = |(index, name)| Column::new(name, if index < counted { "int64" } else { "float64" });
    let mut columns: Vec<_> = names.into_iter().enumerate().map(column).collect();
    let most_rows = (simulation.universe().options().memory / size_of::<f64>() / columns.len()) as u64;
    let too_many = || {
        let error = Diagnostic::error(format!("more than {most_rows} rows would pass the memory budget"));
        error.with_help("raise `every`, or record fewer generations at a time")
    };
    // Only a stop condition can make them fewer than were asked for.
    if generations / every >= most_rows && simulation.stop_condition().is_none() {
        return Err(too_many());
    }
    let mut rows = 0;
    simulation.step_sampling(generations, every.get(), interrupt, |simulation| {
        rows += 1;
        if interrupt.is_raised() {
            return Ok(());
        } else if rows > most_rows {
            return Err(too_many());
        }
        let (counted, measured) = columns.split_at_mut(counted);
        let counts = [simulation.generation().into()].into_iter().chain(simulation.shown_counts());
        counted.iter_mut().zip(counts).try_for_each(|(column, count)| column.push_count(count))?;
        let values = measures(simulation, interrupt)?;
        measured.iter_mut().zip(values).for_each(|(column, (_, value))| column.push_number(value));
        Ok(())
    })?;
    Ok(columns)
}
