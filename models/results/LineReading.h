#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ty {

/// What one line of a training's output says.
struct LineReading {
    enum class Form { Plain, Dictionary, Tqdm, Keras, Caffe, Numbered };
    struct Figure {
        std::string name;
        double value = 0;
        std::optional<double> mean; ///< The running one, as in `loss 0.5 (0.6)`.
    };

    Form form = Form::Plain;
    std::vector<Figure> figures;
    std::optional<double> epoch;
    std::optional<long long> epochs;
    std::optional<long long> step;
    std::optional<long long> steps;
    std::optional<double> percent; ///< Of the epoch.
    bool isEvaluation = false;

    /// `line` has no escape sequences. What is not clearly a figure of the training is left out.
    static LineReading of(std::string_view line);
    /// `name` is in lower case.
    static bool namesStep(std::string_view name);
};

} // namespace ty
