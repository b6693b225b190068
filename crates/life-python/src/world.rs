//! A simulation as a Python object.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::Instant;

use life_lab::Limits;
use life_sim::{Array, Command, Diagnostic, Interrupt, Notice, OutputKind, Rect, Simulation};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::columns::{self, Column};
use crate::errors::{exception, failure};
use crate::open::open;
use crate::past::Past;
use crate::signals::detached;

/// x, y, width and height.
type Area = (i64, i64, u64, u64);

/// What `life.Simulation` wraps. That makes threads take turns, so the lock here is never waited for.
#[pyclass(frozen, module = "life._native")]
pub(crate) struct World(Mutex<Held>);

struct Held {
    simulation: Simulation,
    /// Those that the simulation does not keep itself.
    notices: Vec<Notice>,
    past: Past,
}

impl Held {
    fn stepping(&mut self) -> &mut Simulation {
        self.past.note(&self.simulation);
        &mut self.simulation
    }

    /// What was stepped before an edit no longer leads to the present.
    fn edit(&mut self, edit: impl FnOnce(&mut Simulation) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        edit(&mut self.simulation).map(|()| self.past = Past::default())
    }

    /// Lets `write` write the world in a format such as `png`, and keeps what it has to say.
    fn write<T>(
        &mut self,
        format: &str,
        interrupt: &Interrupt,
        write: impl FnOnce(&Simulation) -> Result<(T, Vec<Notice>), Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let is_picture = OutputKind::of_extension(format) == Ok(OutputKind::Picture);
        let replayed = if is_picture { self.past.replay(&self.simulation, interrupt)? } else { None };
        let (written, notices) = write(replayed.as_ref().unwrap_or(&self.simulation))?;
        self.notices.extend(notices);
        Ok(written)
    }
}

impl World {
    fn of(simulation: Simulation, past: Past) -> Self {
        Self(Mutex::new(Held { simulation, notices: Vec::new(), past }))
    }

    fn held(&self) -> PyResult<MutexGuard<'_, Held>> {
        self.0.try_lock().map_err(|error| {
            PyRuntimeError::new_err(match error {
                TryLockError::WouldBlock => {
                    "the simulation is in the middle of a call, which a signal handler or a fork has cut into; \
                     have a handler raise an exception, and use the simulation where that is caught"
                }
                TryLockError::Poisoned(_) => "an internal error has damaged the simulation; open it again",
            })
        })
    }

    /// For what takes no time.
    fn look<T>(&self, look: impl FnOnce(&Simulation) -> T) -> PyResult<T> {
        Ok(look(&self.held()?.simulation))
    }

    /// For what may take long.
    fn work<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Held, &Interrupt) -> Result<T, Diagnostic> + Send,
    ) -> PyResult<T> {
        let held = &mut *self.held()?;
        detached(py, |interrupt| work(held, interrupt))
    }

    fn array<'py>(
        &self,
        py: Python<'py>,
        array: impl FnOnce(&Simulation) -> Result<Array<'_>, Diagnostic>,
    ) -> PyResult<(Area, Bound<'py, PyBytes>)> {
        let held = self.held()?;
        let array = array(&held.simulation).map_err(|error| exception(py, &error))?;
        Ok((area_of(array.area()), PyBytes::new_with(py, array.bytes(), |bytes| Ok(array.write_to(bytes)?))?))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(
        py: Python<'_>,
        words: Vec<OsString>,
        file: Option<PathBuf>,
        text: Option<String>,
        rule_text: Option<String>,
    ) -> PyResult<Self> {
        detached(py, |_| open(words, file.as_deref(), text, rule_text)).map(|it| Self::of(it, Past::default()))
    }

    fn fork(&self, py: Python<'_>) -> PyResult<Self> {
        self.work(py, |held, _| Ok(Self::of(held.simulation.fork()?, held.past.clone())))
    }

    fn take_notices(&self) -> Vec<String> {
        let Ok(mut held) = self.0.try_lock() else { return Vec::new() };
        let own = held.simulation.take_notices();
        own.into_iter().chain(held.notices.drain(..)).map(|notice| notice.to_string()).collect()
    }

    fn step(&self, py: Python<'_>, generations: u64) -> PyResult<u64> {
        self.work(py, |held, interrupt| {
            let simulation = held.stepping();
            let before = simulation.generation();
            simulation.step(generations, interrupt).map(|()| simulation.generation() - before)
        })
    }

    /// The seconds that Rust takes for steps of one generation. The benchmark compares `step` with it.
    fn time_steps(&self, py: Python<'_>, steps: u64) -> PyResult<f64> {
        self.work(py, |held, _| {
            let (interrupt, start) = (Interrupt::new(), Instant::now());
            (0..steps).try_for_each(|_| held.simulation.step(1, &interrupt))?;
            Ok(start.elapsed().as_secs_f64())
        })
    }

    fn record(&self, py: Python<'_>, generations: u64, every: NonZeroU64) -> PyResult<Vec<Column>> {
        self.work(py, |held, interrupt| columns::record(held.stepping(), generations, every, interrupt))
    }

    fn measures(&self, py: Python<'_>) -> PyResult<Vec<(String, Option<f64>)>> {
        self.work(py, |held, interrupt| columns::measures(&held.simulation, interrupt))
    }

    fn agents(&self, py: Python<'_>) -> PyResult<Vec<(String, Vec<Column>)>> {
        self.work(py, |held, _| {
            let population = held.simulation.population();
            let species = population.species().enumerate();
            Ok(species.map(|(index, it)| (it.name().to_owned(), columns::of_species(population, index))).collect())
        })
    }

    fn area(&self) -> PyResult<Area> {
        self.look(|simulation| area_of(simulation.array_area()))
    }

    fn cells<'py>(&self, py: Python<'py>, area: Option<Area>) -> PyResult<(Area, Bound<'py, PyBytes>)> {
        self.array(py, |simulation| simulation.cell_array(area.map_or_else(|| simulation.array_area(), rect_of)))
    }

    fn set_cells(&self, py: Python<'_>, area: Area, states: &[u8]) -> PyResult<()> {
        self.work(py, |held, _| held.edit(|it| it.set_cell_array(rect_of(area), states)))
    }

    fn paste_cells(&self, py: Python<'_>, area: Area, states: &[u8]) -> PyResult<()> {
        self.work(py, |held, _| held.edit(|it| it.paste_cell_array(rect_of(area), states)))
    }

    fn field_names(&self) -> PyResult<Vec<String>> {
        self.look(|simulation| simulation.rule().fields().iter().map(|field| field.name.clone()).collect())
    }

    fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<(Area, Bound<'py, PyBytes>)> {
        self.array(py, |simulation| simulation.field_array(name))
    }

    fn set_field(&self, py: Python<'_>, name: &str, values: &[u8]) -> PyResult<()> {
        let values = values.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        self.work(py, |held, _| held.edit(|it| it.set_field_array(name, values.collect())))
    }

    fn parameters(&self) -> PyResult<Vec<(String, f64)>> {
        self.look(|simulation| {
            let mut all: Vec<_> = simulation.rule().params().iter().map(|it| (it.name.clone(), it.value)).collect();
            for species in simulation.population().species() {
                all.extend(species.params().iter().map(|it| (format!("{}.{}", species.name(), it.name), it.value)));
            }
            all
        })
    }

    fn set_parameter(&self, py: Python<'_>, name: String, value: f64) -> PyResult<()> {
        self.work(py, |held, _| held.edit(|it| it.apply(Command::Set(name, value))))
    }

    fn seed(&self) -> PyResult<u64> {
        self.look(Simulation::seed)
    }

    fn set_seed(&self, py: Python<'_>, seed: u64) -> PyResult<()> {
        self.work(py, |held, _| held.edit(|it| it.apply(Command::SetSeed(seed))))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let format = format.map(|format| format.trim_start_matches('.'));
        let extension = format.or_else(|| path.extension()?.to_str()).unwrap_or_default();
        let save =
            |it: &Simulation| Ok(((), format.map_or_else(|| it.save(&path), |format| it.save_as(&path, format))?));
        self.work(py, |held, interrupt| held.write(extension, interrupt, save))
    }

    fn encode(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        self.work(py, |held, interrupt| held.write(format, interrupt, |it| it.encode(format)))
    }

    /// As JSON.
    fn identify(
        &self,
        py: Python<'_>,
        generations: Option<u64>,
        period: Option<u64>,
        growth: Option<u64>,
    ) -> PyResult<String> {
        let mut limits = Limits::default();
        limits.generations = generations.unwrap_or(limits.generations);
        limits.period = period.unwrap_or(limits.period);
        limits.growth = growth.unwrap_or(limits.growth);
        self.work(py, |Held { simulation, notices, .. }, interrupt| {
            notices.extend(life_lab::unidentified_parts(simulation).map(Notice::from));
            let identity = life_lab::identify_world(simulation, limits, interrupt).map_err(failure)?;
            identity.fault(simulation).map_or_else(|| Ok(identity.to_json(&simulation.rule_label())), Err)
        })
    }

    fn generation(&self) -> PyResult<u64> {
        self.look(Simulation::generation)
    }

    fn stopped(&self) -> PyResult<bool> {
        self.look(Simulation::has_stopped)
    }

    fn population(&self) -> PyResult<u128> {
        self.look(|simulation| simulation.universe().population())
    }

    fn agent_count(&self) -> PyResult<usize> {
        self.look(|simulation| simulation.population().len())
    }

    fn size(&self) -> PyResult<(Option<u32>, Option<u32>)> {
        self.look(|simulation| simulation.universe().topology()).map(|topology| (topology.width(), topology.height()))
    }

    fn name(&self) -> PyResult<Option<String>> {
        self.look(|simulation| simulation.about().name.clone())
    }

    fn rule(&self) -> PyResult<String> {
        self.look(Simulation::rule_label)
    }

    fn states(&self) -> PyResult<Vec<String>> {
        self.look(|simulation| simulation.rule().states().iter().map(|state| state.name.clone()).collect())
    }

    fn home(&self) -> PyResult<OsString> {
        self.look(|simulation| simulation.library().home().into())
    }
}

const fn area_of(Rect { x, y, width, height }: Rect) -> Area {
    (x, y, width, height)
}

const fn rect_of((x, y, width, height): Area) -> Rect {
    Rect::new(x, y, width, height)
}
