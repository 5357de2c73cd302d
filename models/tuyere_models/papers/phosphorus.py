"""The phosphorus paper's four models, each fitted once to predict the level of the next hour's assays."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tuyere_models.block import ASSAYS, Block
from tuyere_models.forecast.lab import hourly_assays
from tuyere_models.forecast.target import Target
from tuyere_models.networks.design import PAPER, Design, Inputs
from tuyere_models.networks.regression import fit_dnn, predict
from tuyere_models.networks.sercam import fit_sercam, sample
from tuyere_models.papers.cleaning import box_plot, clean
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import Role

DETECTIONS = ("top_pressure", "top_temperature", "top_gas_co2", "top_gas_h2")
BURDEN_HOURS = 7
"""A grade counts once its burden has had this long to reach the hearth."""


def paper_inputs(furnace: Furnace, hours: Block, first: int) -> Inputs:
    """The controls, the material grades, and those of the paper's detection variables that the furnace has."""
    process = clean(hours.raw[:, 0], first, box_plot)
    controls = [column for column, tag in enumerate(furnace.process_tags) if tag.role is Role.CONTROL]
    detections = [furnace.signal_columns[name] for name in DETECTIONS if name in furnace.signal_columns]
    materials = [column for column, tag in enumerate(furnace.analysis_tags) if tag.role is Role.MATERIAL]
    descending = (hours.assay_age[:, materials] < BURDEN_HOURS).sum(axis=2, keepdims=True).clip(max=ASSAYS - 1)
    grades = np.take_along_axis(hours.assay[:, materials], descending, axis=2)[..., 0]
    return Inputs(process[:, controls], clean(grades, first, box_plot), process[:, detections])


def next_assays(furnace: Furnace, target: Target, hours: Block) -> Floats:
    """For each hour, the next one's mean assay as it stood once reported; NaN where there is none yet."""
    column, late = [*furnace.analysis_tags, None].index(target.tag), target.settling
    means, _ = hourly_assays(hours.assay[:, column], hours.assay_age[:, column], late + 1)
    return np.concatenate([means[:, late], np.full(late + 1, np.nan)])[late + 1 :]


def estimates(inputs: Inputs, assays: Floats, design: Design = PAPER) -> Iterator[tuple[str, Floats]]:
    """Each model's name and its (hours, draws) estimates for the rows after those that `assays` covers."""
    first = len(assays)
    target = np.where(np.isnan(assays), np.nan, clean(assays[:, None], first, box_plot)[:, 0])
    controllable = replace(inputs, detections=inputs.detections[:, :0])
    for name, shown in (("DNN without detections", controllable), ("DNN with detections", inputs)):
        yield name, predict(fit_dnn(shown[:first], target, design), shown[first:])[:, None]
    weights, later = fit_sercam(inputs[:first], target, design), inputs[first:]
    yield "beta-SER", predict(weights, later)[:, None]
    yield "SERCAM", sample(weights, later.operations, later.materials).target
