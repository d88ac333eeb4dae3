// A report's verdict and figures in Prometheus's text format, for node_exporter's textfile
// collector. Units are Prometheus's base ones. What a report lacks has no sample.
#pragma once

#include "assess/assessment.h"
#include "json/text.h"

void hwr_prometheus_put(hwr_text *text, const hwr_assessment *assessment);
