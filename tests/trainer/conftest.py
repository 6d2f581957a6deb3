from tests.datagen.conftest import samples, shard_paths, small_teacher

__all__ = ["samples", "shard_paths", "small_teacher"]
