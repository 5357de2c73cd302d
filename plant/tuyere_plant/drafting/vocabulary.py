"""What plants call each signal: in English, in Chinese, and by the abbreviations of the papers."""

import re

from tuyere_plant.history.layout import UNIT_SUFFIX
from tuyere_plant.names import plain

_TEMP, _PRESS, _FLOW = "(temperature|temp|t)", "(pressure|press|pres|p)", "(volume|vol|flow|flow ?rate|rate)"
_HOT, _COLD = "(hot ?(blast|wind|air)|hb|blast|wind)", "(cold ?(blast|wind|air)|cb)"
_IRON = "(hot ?metal|hm|iron|铁水)"
_GAS, _SHARE = "((top|bf|bfg|炉顶)? ?(gas|煤气)? ?)", " ?(content|rate|pct|percent|%|含量)?"

_NAMES = {
    "gur": "gur|gas ?utili[sz]ation( rate| ratio)?|eta ?co|η ?co|(煤气|co)利用率",
    "top_gas_co": f"{_GAS}co{_SHARE}|cocm|(content of )?carbon monoxide|一氧化碳",
    "top_gas_co2": f"{_GAS}co2{_SHARE}|cocd|(content of )?carbon dioxide|二氧化碳",
    "top_gas_h2": f"{_GAS}h2{_SHARE}|hydrogen|氢气",
    "blast_volume": f"bv|({_COLD}|{_HOT}) ?{_FLOW}|冷风流量|(入炉|送)?风量",
    "oxygen_flow": f"oc|(oxygen|o2)( enrichment)? ?{_FLOW}|oxygen content|富氧流?量|氧气流量",
    "coal_rate": f"ciq|(pci|(pulveri[sz]ed )?coal( injection)?) ?({_FLOW}|quantity)?|(设定|实际|小时)?喷煤量|喷煤",
    "blast_temperature": f"wt|hbt|{_HOT} ?{_TEMP}|热风温度|风温",
    "blast_pressure": f"wp|hbp|{_HOT} ?{_PRESS}|热风压力|风压",
    "cold_blast_pressure": f"{_COLD} ?{_PRESS}|冷风压力",
    "tuyere_velocity": "wv|(tuyere|wind|blast) ?(velocity|speed)|(实际)?风速",
    "top_pressure": f"tp|top ?(gas|blast)? ?{_PRESS}|顶压|炉顶压力",
    "top_temperature": f"top ?(gas)? ?{_TEMP}|顶温[东西南北]*|炉顶温度",
    "pressure_drop": "pd|dp|delta ?p|pressure ?(drop|differential|difference)|differential pressure|全?压差",
    "blast_humidity": "(blast|atm)? ?(humidity|humid|moisture)|(鼓风|大气)?湿度",
    "oxygen_enrichment": "(oxygen|o2) ?enrich(ment)?|富氧率",
    "flame_temperature": f"tct|raft|(flame|theoretical combustion) ?{_TEMP}|理论燃烧温度",
    "blast_kinetic_energy": "ke|(blast )?kinetic energy|鼓风动能",
    "bosh_gas_index": "bgi|bosh ?gas ?index|炉腹煤气量?指数",
    "permeability_index": "vi|permeability( index)?|ventilating index|透气性(指数)?",
    "resistance_coefficient": "arc|(air permeability )?resistance( coefficient)?|(透气)?阻力系数",
    "centre_strength": "z|cent(re|er) strength|z值|中心气流指数",
    "edge_strength": "w|edge strength|w值|边缘气流指数",
    "centre_edge_ratio": "ir|z w|intensity ratio|cent(re|er) edge ratio",
    "cross_temperature": f"toctm|cross ?(probe)? ?{_TEMP}|十字测温",
    "edge_temperature": f"mm|marginal mean|edge ?{_TEMP}|边缘(平均)?温度",
    "water_inlet_temperature": f"iwt|(inlet water|water inlet) ?{_TEMP}|进水温度",
    "water_outlet_temperature": f"owt|(outlet water|water outlet) ?{_TEMP}|[出回]水温度",
    "sinter_tfe": f"(sinter|烧结矿?)? ?(t ?fe|全铁|品位){_SHARE}",
    "sinter_cao": f"(sinter|烧结矿?)? ?cao{_SHARE}",
    "sinter_sio2": f"(sinter|烧结矿?)? ?sio2{_SHARE}",
    "coke_m40": "(coke|焦炭)? ?m40",
    "coke_cri": "(coke|焦炭)? ?(cri|反应性)",
    "coke_csr": "(coke|焦炭)? ?(csr|反应后强度)",
    "burden_phosphorus": "(burden|ore|入炉|炉料) ?(phosphorus|p|磷)",
    "phosphorus": f"{_IRON}? ?(phosphorus|phos|p|磷){_SHARE}",
    "silicon": f"{_IRON}? ?(silicon|si|硅){_SHARE}",
    "sulphur": f"{_IRON}? ?(sul(ph|f)ur|s|硫){_SHARE}",
    "hot_metal_temperature": f"hmt|{_IRON} ?({_TEMP}|温度)|物理热",
}
_PLANT_PREFIX = r"^(?:(?:bf|blast furnace|furnace|plc|dcs|高炉) ?\d*\b ?|\d+ ?[#号]? ?(?:高炉|bf) ?)+"
_STATISTIC = r" (?:pv|avg|average|mean|value|val)$"
_COUNTER = re.compile(r"\b(id|no|nr|number|index|row|seq|ladle|cast|unnamed.*)$|^(tap|heat|shift)$|号$|炉次|铁次")


def _words(name: str) -> str:
    bare = UNIT_SUFFIX.sub("", name) or name.strip("[]")
    return plain(re.sub(r"[_./:\\\[\]-]", " ", bare))


def signal_named(name: str) -> str | None:
    """The signal that a column's name suggests, apart from the plant's prefix and a suffix such as PV."""
    words = re.sub(_STATISTIC, "", re.sub(_PLANT_PREFIX, "", _words(name)))
    # A connector's name is a path, such as Channel.Device.CO, whose last step says what it is.
    last_step = re.split(r"[./\\]|;s=", UNIT_SUFFIX.sub("", name))[-1]
    for spelling in (words, _words(last_step)):
        for signal, pattern in _NAMES.items():
            if re.fullmatch(pattern, spelling):
                return signal
    return None


def is_counter(name: str) -> bool:
    """Tap numbers and the like, which are numbers but not measurements."""
    return bool(_COUNTER.search(_words(name)))
