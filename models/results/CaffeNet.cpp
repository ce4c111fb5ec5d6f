#include "models/results/CaffeNet.h"

#include "models/core/Text.h"

#include <QHash>
#include <QRegularExpression>

namespace ty {
namespace {

/// The values in one block, by their path in it, such as `convolution_param.num_output`.
using Block = QHash<QString, QStringList>;

/// The top level comes first, and then each layer.
QList<Block> blocksOf(const QString& text)
{
    static const QRegularExpression token(
        R"re(#[^\n]*|"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|[{}\[\]:]|[\w.+-]+)re");
    constexpr qsizetype deepest = 64;
    QList<Block> blocks(1);
    QStringList path;
    QString key;
    bool isInList = false;
    for (const QRegularExpressionMatch& match : token.globalMatch(text)) {
        const QString word = match.captured();
        const bool isInLayer = path.value(0) == "layer" || path.value(0) == "layers";
        if (word == "{") {
            path << std::exchange(key, {});
            if (path.size() > deepest)
                return {{}};
            if (path == QStringList("layer") || path == QStringList("layers"))
                blocks.emplace_back();
        } else if (word == "}") {
            path = path.mid(0, path.size() - 1);
        } else if (word == "[" || word == "]") {
            isInList = word == "[";
            key = isInList ? key : QString();
        } else if (word != ":" && !word.startsWith('#') && key.isEmpty()) {
            key = word;
        } else if (word != ":" && !word.startsWith('#')) {
            (isInLayer ? blocks.last() : blocks.first())[(path.mid(isInLayer ? 1 : 0) << key).join('.')]
                << match.captured(match.lastCapturedIndex());
            key = isInList ? key : QString();
        }
    }
    return blocks;
}

QString detailOf(const Block& block)
{
    const auto valueOf = [&block](const QString& name) {
        for (auto entry = block.begin(); entry != block.end(); ++entry) {
            if (entry.key().endsWith('.' + name) && entry.key().count('.') == 1)
                return entry->value(0);
        }
        return QString();
    };
    const QString kernel = valueOf("kernel_size");
    return joined({valueOf("num_output"), valueOf("pool").toLower(), kernel.isEmpty() ? kernel : kernel + "×" + kernel,
                   block.value("include.phase").value(0).toLower()});
}

} // namespace

CaffeNet CaffeNet::read(const QString& prototxt)
{
    const QList<Block> blocks = blocksOf(prototxt);
    CaffeNet net;
    QHash<QString, QList<qsizetype>> makers; ///< Of each blob. The data layers of training and testing make the same.
    for (const QString& input : blocks.size() > 1 ? blocks.first().value("input") : QStringList()) {
        makers[input] << net.layers.size();
        net.layers << Layer{input, "Input"};
    }
    for (const Block& block : blocks.sliced(1)) {
        Layer layer{block.value("name").value(0), block.value("type").value(0), detailOf(block)};
        for (const QString& bottom : block.value("bottom")) {
            for (const qsizetype maker : makers.value(bottom)) {
                layer.row = std::max(layer.row, net.layers[maker].row + 1);
                if (!layer.inputs.contains(maker))
                    layer.inputs << maker;
            }
        }
        for (const QString& top : block.value("top")) {
            if (block.value("bottom").contains(top))
                makers[top].clear();
            makers[top] << net.layers.size();
        }
        net.layers << layer;
    }
    return net;
}

} // namespace ty
