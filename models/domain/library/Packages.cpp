#include "models/domain/library/Packages.h"

#include <QHash>

namespace ty {

const QStringList& knownPackages()
{
    static const QStringList names =
        QString(
            "torch tensorflow jax paddlepaddle mxnet caffe transformers lightning torchvision keras flax peft "
            "accelerate "
            "deepspeed horovod timm numpy pytorch_lightning torchmetrics torchaudio torch_geometric datasets diffusers "
            "trl evaluate "
            "tokenizers safetensors huggingface_hub sentencepiece tiktoken einops optax ultralytics stable_baselines3 "
            "gymnasium "
            "xgboost lightgbm catboost scikit_learn scikit_image scipy pandas pyarrow h5py matplotlib seaborn pillow "
            "opencv_python "
            "albumentations pycocotools hydra_core omegaconf pyyaml tqdm rich click fire requests wandb mlflow optuna "
            "tensorboard tensorboardx visualdl jupyterlab")
            .split(' ');
    return names;
}

QString packageOfModule(const QString& module)
{
    static const QHash<QString, QString> otherwiseNamed{{"paddle", "paddlepaddle"},  {"sklearn", "scikit_learn"},
                                                        {"skimage", "scikit_image"}, {"PIL", "pillow"},
                                                        {"cv2", "opencv_python"},    {"hydra", "hydra_core"},
                                                        {"yaml", "pyyaml"},          {"tensorboardX", "tensorboardx"}};
    const QString package = otherwiseNamed.value(module, module);
    return knownPackages().contains(package) ? package : QString();
}

} // namespace ty
